"""`opsweep advise`, and the counters that say why a placement costs what it does."""

import subprocess
import sys

import pytest
from driver import read_csv

JOIN = (
    "{operator: join, build_key: keys.bin, probe_key: keys.bin, placement: [device, host],"
    " repetitions: 2}"
).replace("keys.bin", "{file: keys.bin, type: i32}")


@pytest.fixture
def advise(opsweep):
    keys = b"".join(key.to_bytes(4, "little") for key in range(300_000))
    (opsweep.home / "keys.bin").write_bytes(keys)
    opsweep.write(JOIN)
    return lambda *options, status: opsweep("advise", "sweep.yaml", *options, status=status)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--gpu-memory is missing"),
        (["--gpu-memory", "1,5GiB"], "give each size its unit"),
        (["--gpu-memory", "lots"], "write sizes as 512MiB"),
        (["--gpu-memory", "1GiB", "--link-gb-per-s", "0"], "above 0"),
        (["--gpu-memory", "1GiB", "--set", "variant=cpu"], "join cpu reads no column on the GPU"),
    ],
)
def test_bad_requests_are_refused_before_anything_is_written(opsweep, advise, options, cause):
    assert cause in advise(*options, status=2).stderr
    assert not (opsweep.home / "out").exists()


@pytest.mark.usefixtures("without_gpu")
def test_it_does_not_guess_without_a_gpu(opsweep, advise):
    assert "measures on a GPU" in advise("--gpu-memory", "1 gib, 2GiB", status=3).stderr
    assert not (opsweep.home / "out").exists()


@pytest.mark.usefixtures("gpu")
def test_advice_fits_its_budgets_resumes_and_runs_as_an_experiment(opsweep, advise):
    opsweep.env["OPSWEEP_PYTHON"] = sys.executable
    options = ["--gpu-memory", "64MiB,4MiB", "--link-gb-per-s", "450", "-o", "advice"]
    folder = opsweep.home / "advice"
    first = advise(*options, status=0)
    assert "estimate at 450 GB/s" in first.stdout
    assert "estimate at 450 GB/s" in (folder / "advice.svg").read_text()
    lines = read_csv(folder / "advice.csv")
    assert [int(line["budget_bytes"]) for line in lines] == [4 << 20, 64 << 20]
    assert all(int(line["gpu_bytes"]) <= int(line["budget_bytes"]) for line in lines)

    trials = (folder / "trials/journal.jsonl").read_bytes()
    assert advise(*options, status=0).stdout == first.stdout
    assert (folder / "trials/journal.jsonl").read_bytes() == trials

    opsweep("run", "advice/advice.yaml", "-o", opsweep.results)
    assert opsweep.statuses() == [("4MiB", "ok"), ("64MiB", "ok")]
    assert [row["answer.matches"] for row in opsweep.summary()] == ["300000"] * 2


@pytest.mark.usefixtures("gpu")
def test_counters_that_are_not_permitted_leave_empty_cells_and_one_remedy(opsweep):
    libraries = opsweep.home / "toolkit/lib64"
    libraries.mkdir(parents=True)
    (libraries / "libnvrtc.so").touch()
    refusing = "int cuptiProfilerInitialize(void* p) { return 35; /* insufficient privileges */ }"
    compile_c = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", libraries / "libcupti.so"]
    subprocess.run(compile_c, input=refusing, text=True, check=True)
    opsweep.env["CUDAToolkit_ROOT"] = str(libraries.parent)
    opsweep.write("{operator: scan, rows: [10, 20], counters: true}")
    finished = opsweep.run()
    assert (finished.stdout + finished.stderr).count("NVreg_RestrictProfilingToAdminUsers=0") == 1
    cells = [(row["status"], row["counter.dram_bytes"]) for row in opsweep.summary()]
    assert cells == [("ok", "")] * 2
