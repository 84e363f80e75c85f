"""`opsweep new`, the shipped examples, and the pages that show them."""

import json
import re
import resource
import shutil
import subprocess

import pytest
from driver import BINARY, CHECKOUT, read_csv

EXAMPLES = BINARY.parents[1] / "share/opsweep/examples"
OPERATORS = ["scan", "join", "group_by", "prefix_sum", "partition", "sort", "top_k", "tpch_q6"]
NVCC = ["nvcc", "-std=c++20", f"-I{EXAMPLES.parent}/include"]
EMPTY_PTX = ".version %s\n.target sm_75\n.address_size 64\n.visible .entry nothing()\n{\nret;\n}\n"


def cases_of(opsweep, experiment, *arguments):
    return json.loads(opsweep("plan", experiment, "--json", *arguments).stdout)


@pytest.mark.parametrize("operator", OPERATORS)
def test_new_writes_a_race_against_auto_that_compiles_cleanly(opsweep, operator):
    opsweep("new", operator.upper(), "my own/")
    planned = opsweep("plan", f"my own/{operator}.yaml", "--json")
    assert planned.stderr == ""
    built_in, *own = json.loads(planned.stdout)
    assert built_in["variant"] == "auto"
    assert len(own) > 1
    assert {(case["variant"], case["module"]) for case in own} == {("module", f"{operator}.cu")}


@pytest.mark.parametrize("folder", [".", "a/b/"])
def test_new_leaves_nothing_behind_on_a_full_disk(opsweep, folder):
    def leave_room_for_the_plan_alone():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    new = opsweep.start(
        "new", "query", "ssb/q1.1", folder, preexec_fn=leave_room_for_the_plan_alone
    )
    assert "cannot write" in new.communicate()[1]
    assert (new.returncode, list(opsweep.home.iterdir())) == (2, [])


def test_new_overwrites_nothing(opsweep):
    (opsweep.home / "scan.yaml").write_text("mine")
    assert "exists already" in opsweep("new", "scan", ".", status=2).stderr
    assert [path.read_text() for path in opsweep.home.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "OPERATOR and a DIR"),
        (["join"], "OPERATOR and a DIR"),
        (["jion", "mine"], "did you mean `join`"),
        (["join", "mine", "more"], "unexpected argument"),
        (["join", "/dev/null/mine"], "cannot write"),
    ],
)
def test_new_explains_bad_usage(opsweep, arguments, words):
    assert words in opsweep("new", *arguments, status=2).stderr
    assert not list(opsweep.home.iterdir())


def test_the_examples_of_any_kernel_are_valid(opsweep):
    opsweep("new", "kernel", "mine")
    assert len(cases_of(opsweep, "mine/kernel.yaml")) == 4
    assert len(cases_of(opsweep, EXAMPLES / "kernel/fill_half.yaml")) == 3
    degrees = [
        case["constants.degree"] for case in cases_of(opsweep, EXAMPLES / "kernel/polynomial.yaml")
    ]
    assert sorted(degrees) == [2, 2, 2, 4, 4, 8, 8]


@pytest.mark.parametrize("page", ["own-code.md", "contracts.md"])
def test_a_page_shows_only_code_from_the_examples(page):
    shipped = [path.read_text() for path in EXAMPLES.glob("*/*.*")]
    blocks = re.findall(r"```(?:cuda|yaml)\n(.*?)```", (CHECKOUT / "docs" / page).read_text(), re.S)
    assert blocks
    assert [block for block in blocks if not any(block in text for text in shipped)] == []


@pytest.mark.parametrize(("text", "words"), [("", "empty"), (EMPTY_PTX[:-4] % "8.0", "cut off")])
def test_plan_refuses_a_damaged_module(opsweep, text, words):
    (opsweep.home / "mine.ptx").write_text(text)
    opsweep.write("{operator: kernel, module: mine.ptx}")
    refusal = opsweep("plan", "sweep.yaml", status=2).stderr
    assert "sweep.yaml:2" in refusal
    assert words in refusal


def test_the_examples_of_whole_ideas_plan_cleanly(opsweep):
    for experiment in (EXAMPLES / "own").glob("*.yaml"):
        assert opsweep("plan", experiment).stderr == ""


def test_a_file_for_one_gpu_is_not_refused_for_failing_on_another(opsweep):
    (opsweep.home / "mine.cu").write_text(
        "#ifndef __CUDA_ARCH_FEAT_SM100_ALL\n#error Blackwell only\n#endif\n"
        "__global__ void nothing() {}\n"
    )
    opsweep.write("{operator: kernel, module: mine.cu}")
    assert "1 case" in opsweep("plan", "sweep.yaml").stdout
    for target in ([], ["--target", "SM_100a"]):
        assert "target: sm_100a" in opsweep("inspect", "mine.cu", *target).stdout
    assert "Blackwell only" in opsweep("inspect", "mine.cu", "--target", "90", status=2).stderr


def test_headers_in_include_folders_are_tracked_and_kept_for_a_rerun(opsweep):
    for name, text in {
        "far/library/include/deep/width.h": '#include "../../version.h"\n',
        "far/library/version.h": "#define WIDTH 4\n",
        "far/library/include/unused.h": "",
        "src/k.cu": "#include <deep/width.h>\n__global__ void k() { static_assert(WIDTH); }\n",
    }.items():
        (opsweep.home / name).parent.mkdir(parents=True, exist_ok=True)
        (opsweep.home / name).write_text(text)
    assert "--include" in opsweep("inspect", "src/k.cu", status=2).stderr
    assert "entry k" in opsweep("inspect", "src/k.cu", "--include", "far/library/include").stdout

    opsweep.write("{operator: kernel, module: src/k.cu, include: [far/library/include/, .]}")
    opsweep.env["CUDA_VISIBLE_DEVICES"] = ""
    opsweep.run(status=3)
    (opsweep.home / "far/library/version.h").write_text("#define WIDTH 8\n")
    (ran,) = [row["case"] for row in opsweep.summary()]
    assert cases_of(opsweep, "sweep.yaml")[0]["case"] != ran
    shutil.rmtree(opsweep.home / "far")
    assert cases_of(opsweep, opsweep.results / "experiment.yaml")[0]["case"] == ran
    assert not list(opsweep.results.rglob("unused.h"))


def test_a_define_that_nothing_names_gets_a_warning(opsweep):
    (opsweep.home / "mine.cu").write_text("__global__ void fill(int* out) { *out = TILE_ROWS; }")
    opsweep.write(
        "{operator: kernel, module: mine.cu, args: [{name: out, type: i32, length: N}],"
        " defines: {TILE_ROWS: 1, TILE: 2, N: 3}}"
    )
    assert re.findall(r"never names (\w+)", opsweep("plan", "sweep.yaml").stderr) == ["TILE"]


def test_plan_passes_on_the_compilers_warnings(opsweep):
    (opsweep.home / "mine.cu").write_text("__global__ void nothing() { int idle; }")
    opsweep.write("{operator: kernel, module: mine.cu}")
    assert "idle" in opsweep("plan", "sweep.yaml").stderr


@pytest.mark.usefixtures("gpu")
def test_ptx_too_new_for_the_driver_is_foretold_and_unsupported(opsweep):
    (opsweep.home / "mine.ptx").write_text(EMPTY_PTX % "40.0")
    opsweep.write("{operator: kernel, module: mine.ptx}")
    assert "too new for the driver" in opsweep("plan", "sweep.yaml").stderr
    opsweep.run(status=3)
    assert "too new for the driver" in opsweep.summary()[0]["message"]


@pytest.mark.usefixtures("gpu")
@pytest.mark.skipif(shutil.which("nvcc") is None, reason="nvcc is not on PATH")
def test_a_module_that_nvcc_compiled_is_a_variant_too(opsweep):
    opsweep("new", "group_by", ".")
    for form in ("ptx", "cubin"):
        subprocess.run(
            [*NVCC, "-arch=native", f"-{form}", "group_by.cu"], cwd=opsweep.home, check=True
        )
    opsweep.write(
        "{name: mine, operator: group_by, rows: 10k, module: [group_by.ptx, group_by.cubin]}"
    )
    opsweep.run()
    assert opsweep.statuses() == [("mine", "ok")] * 2


@pytest.mark.usefixtures("gpu")
def test_an_edit_runs_the_module_again_but_not_the_baseline(opsweep):
    def run(status):
        opsweep("run", "mine/join.yaml", "--set", "probe_rows=100k", status=status)
        return read_csv(opsweep.home / "out/join/summary.csv")

    opsweep("new", "join", "mine")
    before = run(0)
    module = opsweep.home / "mine/join.cu"
    module.write_text(module.read_text().replace("* payloads[i]", "+ payloads[i]"))
    after = run(1)
    assert after[0]["median_ms"] == before[0]["median_ms"]
    assert [row["status"] for row in before] == ["ok"] * 7
    assert [row["status"] for row in after] == ["ok"] + ["wrong_result"] * 6
