"""`plan`, `list` and the command line itself."""

import pytest
from driver import QUICK

SCAN = "{operator: scan, variant: cpu, %s}"
JOIN = "{operator: join, variant: cpu, %s}"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("[0250, 12_000, 2^9, 3e4, 5M, 2Mi]", [250, 12_000, 512, 30_000, 5_000_000, 2_097_152]),
        ("{from: 2^3, to: 2^9, times: 8}", [8, 64, 512]),
        ("{from: 10, to: 40, step: 15}", [10, 25, 40]),
    ],
)
def test_numbers_and_ranges_are_read_exactly(opsweep, rows, expected):
    opsweep.write(SCAN % f"rows: {rows}")
    assert [case["rows"] for case in opsweep.plan()] == expected


def test_a_merge_takes_what_is_not_written_beside_it(opsweep):
    opsweep.write("&first " + SCAN % "rows: 7, selectivity: 25%", "{<<: *first, rows: 9}")
    assert [(c["rows"], c["selectivity"]) for c in opsweep.plan()] == [(7, 0.25), (9, 0.25)]


def test_axes_named_together_are_walked_side_by_side(opsweep):
    opsweep.write(
        JOIN % "build_rows: [4, 8], probe_rows: [50, 90], together: [probe_rows, build_rows]"
    )
    assert [(c["build_rows"], c["probe_rows"]) for c in opsweep.plan()] == [(4, 50), (8, 90)]


def test_set_overrides_the_file(opsweep):
    opsweep.write(QUICK)
    (case,) = opsweep.plan("--set", "rows=1Ki", "--set", "seed=7")
    assert (case["rows"], case["seed"]) == (1024, 7)


@pytest.mark.usefixtures("without_gpu")
def test_a_plan_needs_no_gpu_and_gives_full_placements_and_memory(opsweep):
    opsweep.write("{operator: scan, rows: 2^40, value_bytes: 4, placement: [device, pinned]}")
    on_device, pinned = opsweep.plan()
    assert pinned["placement.input"] == "pinned+direct"
    assert on_device["memory.device"] >= 4 * 2**40
    assert pinned["memory.pinned"] >= 4 * 2**40
    assert {"memory.unified", "memory.host", "memory.scratch"} <= pinned.keys()

    table = opsweep("plan", "sweep.yaml").stdout
    for text in (on_device["case"], "pinned+direct", "4.00 TiB", "2 cases"):
        assert text in table


@pytest.mark.parametrize("command", ["plan", "run"])
@pytest.mark.parametrize(
    ("benchmark", "word"),
    [
        (SCAN % "value_bytes: []", "value_bytes"),
        (SCAN % "seed: 1, seed: 2", "seed"),
        (SCAN % "repetitons: 3", "repetitions"),
        (SCAN % "column: nowhere.npy, low: 1, high: 2", "nowhere.npy"),
        ("{operator: join, placement: unifed}", "unified"),
        (
            JOIN % "build_key: {values: [5]}, build_payload: {values: [6, 7]}, "
            "probe_key: {values: [5]}",
            "build_payload",
        ),
    ],
)
def test_a_bad_experiment_is_refused_before_anything_is_written(opsweep, command, benchmark, word):
    opsweep.write(benchmark)
    refusal = opsweep(command, "sweep.yaml", status=2)
    assert word in refusal.stderr
    assert "sweep.yaml:2" in refusal.stderr
    assert refusal.stdout == ""
    assert not (opsweep.home / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Usage"),
        (["rnu"], "did you mean `run`"),
        (["run"], "FILE is missing"),
        (["run", "absent.yaml"], "absent.yaml"),
        (["run", "sweep.yaml", "results"], "unexpected argument 'results'"),
        (["run", "sweep.yaml", "-o"], "missing"),
        (["run", "sweep.yaml", "-o", "sweep.yaml"], "not a folder"),
        (["run", "sweep.yaml", "-o", "sweep.yaml/below"], "cannot keep results"),
        (["run", "sweep.yaml", "--only", "f00"], "no case 'f00'"),
        (["run", "sweep.yaml", "--modules", "absent"], "absent"),
        (["run", "sweep.yaml", "--shard", "2/2"], "I goes from 0 to 1"),
        (["run", "sweep.yaml", "--shard", "0/0"], "N goes from 1"),
        (["run", "sweep.yaml", "--shard", "1"], "I/N"),
        (["run", "sweep.yaml", "--retry", "fault,timeuot"], "did you mean `timeout`"),
        (["run", "sweep.yaml", "--retry", "ok"], "another folder"),
        (["run", "sweep.yaml", "--max-time", "soon"], "55m"),
        (["run", "sweep.yaml", "--max-time", "0"], "above 0"),
        (["run", "sweep.yaml", "--gpus", "0,0"], "named twice"),
        (["run", "sweep.yaml", "--gpus", "first"], "give numbers"),
        (["run", "sweep.yaml", "--profile", "--set", "rows=[1, 2]"], "--only"),
        (["submit", "sweep.yaml"], "--shards N is missing"),
        (["submit", "sweep.yaml", "--shards", "0"], "from 1"),
        (["status"], "DIR is missing"),
        (["status", "."], "not a results folder"),
        (["plan", "sweep.yaml", "--js"], "--js"),
        (["plan", "sweep.yaml", "--set", "rows"], "rows"),
        (["list", "jion"], "did you mean `join`"),
        (["list", "hash"], "no operator `hash`; choose from"),
    ],
)
def test_bad_usage_is_explained(opsweep, arguments, words):
    opsweep.write(QUICK)
    assert words in opsweep(*arguments, status=2).stderr


@pytest.mark.usefixtures("with_python")
@pytest.mark.parametrize(
    "command", [[], ["run"], ["plan"], ["list"], ["status"], ["submit"], ["import"], ["report"]]
)
def test_everything_has_help(opsweep, command):
    usage = " ".join(["usage: opsweep", *command])
    assert opsweep(*command, "--help").stdout.lower().startswith(usage)


def test_list_shows_every_operator_or_one(opsweep):
    everything = opsweep("list").stdout
    assert all(f"{name}: " in everything for name in ("noop", "scan", "join"))
    scan = opsweep("list", "Scan").stdout
    assert "build_rows" not in scan
    assert any(line.split()[:3] == ["selectivity", "number", "0.5"] for line in scan.splitlines())
    assert all(word in scan for word in ("cub", "input", "matches", "repetitions"))


def test_a_plan_that_is_made_on_many_threads_keeps_its_order(opsweep):
    opsweep.write("{operator: scan, rows: {from: 1Ki, to: 9000Ki, step: 1Ki}}")
    plan = opsweep.plan()
    assert [case["rows"] for case in plan] == list(range(1024, 9001 * 1024, 1024))
    assert all(0 <= case["memory.device"] - 4 * case["rows"] < 4096 for case in plan)
    lines = opsweep("plan", "sweep.yaml").stdout.splitlines()[2:9002]
    assert [line.split()[-1] for line in lines] == [case["case"] for case in plan]
