"""Crashes, timeouts, interruptions and resuming."""

import itertools
import os
import random
import resource
import signal
import time

import pytest
from driver import ENDLESS, LAST, PATIENCE_S, QUICK, children_of, has_ended, many, wait_until


def start_and_get_stuck(opsweep, *arguments):
    """A supervisor that has finished one case and cannot finish the second, and its worker's id."""
    opsweep.write(QUICK, ENDLESS % "10m", LAST)
    supervisor = opsweep.start("run", "sweep.yaml", *arguments)
    wait_until(lambda: opsweep.journal().endswith(b"\n"))
    (worker,) = children_of(supervisor.pid)
    return supervisor, worker


@pytest.fixture
def busy(opsweep):
    return start_and_get_stuck(opsweep)


def test_a_killed_worker_costs_one_case(opsweep, busy):
    supervisor, worker = busy
    os.kill(worker, signal.SIGKILL)
    stdout, _ = supervisor.communicate(timeout=PATIENCE_S)
    assert supervisor.returncode == 1
    assert opsweep.statuses() == [("quick", "ok"), ("endless", "fault"), ("last", "ok")]
    assert "killed by signal 9" in opsweep.summary()[1]["message"]
    assert "killed by signal 9" in stdout


def test_a_case_that_overruns_is_ended_and_not_tried_again(opsweep):
    opsweep.write(QUICK, ENDLESS % "0.2s", LAST)
    opsweep.run(status=1)
    assert opsweep.statuses() == [("quick", "ok"), ("endless", "timeout"), ("last", "ok")]
    assert opsweep.summary()[1]["median_ms"] == ""
    journal = opsweep.journal()
    opsweep.run(status=1)
    assert opsweep.journal() == journal


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_whole_group_saves_and_blames_no_case(opsweep, busy, number):
    supervisor, worker = busy
    os.killpg(supervisor.pid, number)
    _, stderr = supervisor.communicate(timeout=PATIENCE_S)
    assert supervisor.returncode == 4
    assert "the same command resumes" in stderr
    assert opsweep.statuses() == [("quick", "ok")]
    assert has_ended(worker)


def test_a_killed_supervisor_takes_its_worker_along_and_loses_no_row(opsweep, busy):
    supervisor, worker = busy
    supervisor.kill()
    supervisor.wait()
    wait_until(lambda: has_ended(worker))
    first_row = opsweep.journal()

    opsweep.write(QUICK, LAST)
    opsweep.run()
    assert opsweep.statuses() == [("quick", "ok"), ("last", "ok")]
    assert opsweep.journal().startswith(first_row)
    assert opsweep.journal().count(b"\n") == 2


@pytest.mark.usefixtures("busy")
def test_two_runs_cannot_share_a_folder(opsweep):
    assert "another run" in opsweep.run(status=2).stderr


def test_a_finished_run_measures_nothing_again_and_a_grown_one_only_what_is_new(opsweep):
    opsweep.write(LAST)
    opsweep.run()
    files, (row,) = opsweep.files(), opsweep.summary()
    assert "1 of 1 case already finished" in opsweep.run().stderr
    assert opsweep.files() == files

    opsweep.write(QUICK, LAST)
    opsweep.run()
    assert opsweep.statuses() == [("quick", "ok"), ("last", "ok")]
    assert opsweep.summary()[1] == row


@pytest.mark.parametrize(
    "name",
    ["thesis.tex", "summary.csv", "manifest.json", "journal.jsonl", "experiment.yaml", "slurm"],
)
def test_a_folder_that_holds_something_else_is_left_alone(opsweep, name):
    opsweep.results.mkdir(parents=True)
    (opsweep.results / name).write_text("mine")
    opsweep.write(QUICK)
    assert name in opsweep.run(status=2).stderr
    assert opsweep.files() == {name: b"mine"}


def test_changed_data_is_not_mixed_with_old_rows(opsweep):
    data = opsweep.home / "values.bin"
    data.write_bytes(bytes(8))
    opsweep.write(
        "{operator: scan, variant: cpu, column: {file: values.bin, type: i32}, low: 0, high: 1}"
    )
    opsweep.run()
    files = opsweep.files()
    data.write_bytes(bytes(range(8)))
    assert "other data in values.bin" in opsweep.run(status=2).stderr
    assert opsweep.files() == files


def test_a_changed_module_is_not_mixed_with_old_rows(opsweep):
    module = opsweep.home / "kernels/compute_90/scan.ptx"
    module.parent.mkdir(parents=True)
    module.write_text("// first")
    opsweep.write(QUICK)
    opsweep.run("--modules", "kernels")
    module.write_text("// second")
    assert "compute_90/scan.ptx" in opsweep.run("--modules", "kernels", status=2).stderr


def test_a_module_that_changes_during_a_run_stops_the_next_worker(opsweep):
    (opsweep.home / "kernels").mkdir()
    supervisor, worker = start_and_get_stuck(opsweep, "--modules", "kernels")
    (opsweep.home / "kernels/new.ptx").write_text("// new")
    os.kill(worker, signal.SIGKILL)
    _, stderr = supervisor.communicate(timeout=PATIENCE_S)
    assert supervisor.returncode == 2
    assert "another set of modules" in stderr
    assert opsweep.statuses() == [("quick", "ok"), ("endless", "fault")]


def test_a_module_that_changes_under_a_living_worker_ends_the_run(opsweep):
    module = opsweep.home / "kernels/scan.ptx"
    module.parent.mkdir()
    module.write_text("// first")
    opsweep.write(many(5000))  # Their lines overfill the pipe, so the run waits for this test.
    supervisor = opsweep.start("run", "sweep.yaml", "--modules", "kernels")
    wait_until(opsweep.records)
    module.write_text("// second")
    rows = len(opsweep.records())
    _, stderr = supervisor.communicate(timeout=PATIENCE_S)
    assert supervisor.returncode == 2
    assert "another version of the module scan.ptx" in stderr
    assert len(opsweep.summary()) <= rows + 1


def test_an_edited_module_of_the_users_runs_again_and_its_old_rows_leave_the_tables(opsweep):
    opsweep.write(QUICK, "{operator: kernel, module: mine.cu}")
    for version in ("first", "second"):
        (opsweep.home / "mine.cu").write_text(f"// {version}\n__global__ void mine() {{}}\n")
        stderr = opsweep.run().stderr
    assert "leave out 1 row" in stderr
    assert len(opsweep.records()) == 3
    assert [row["case"] for row in opsweep.summary()] == [case["case"] for case in opsweep.plan()]


def test_fifty_kills_at_random_moments_leave_every_case_once(opsweep):
    # The last case keeps a run from ending before it is killed.
    opsweep.write(many(400), ENDLESS % "10m")
    chance = random.Random(8)
    saved = b""
    for _ in range(50):
        left = 400 - len(opsweep.records())
        supervisor = opsweep.start("run", "sweep.yaml")
        # Some die as they start, and the others once they have recorded a few cases.
        cases = min(chance.choice([0, 0, 1, 2, 4, 8]), left)
        recorded = (line for line in supervisor.stderr if line.startswith("["))
        assert len(list(itertools.islice(recorded, cases))) == cases
        time.sleep(chance.uniform(0, 0.005 if cases else 0.1))
        supervisor.kill()
        supervisor.communicate(timeout=PATIENCE_S)  # The worker holds these pipes too.
        assert supervisor.returncode == -signal.SIGKILL
        assert opsweep.journal().startswith(saved)
        saved = opsweep.journal().rpartition(b"\n")[0]
    opsweep.write(many(400))
    opsweep.run()
    opsweep.assert_each_case_ran_once()
    assert not list(opsweep.results.glob("*.partial"))


@pytest.mark.parametrize("room", [100, 20_000])
def test_a_run_that_has_no_room_to_write_stops_and_resumes(opsweep, room):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    opsweep.write(many(60))
    supervisor = opsweep.start("run", "sweep.yaml", preexec_fn=fill_the_disk)
    _, stderr = supervisor.communicate(timeout=PATIENCE_S)
    assert supervisor.returncode == 4
    assert "cannot write" in stderr
    assert stderr.count(": ok") == len(opsweep.records())
    opsweep.run()
    opsweep.assert_each_case_ran_once()


def test_retry_runs_again_only_the_statuses_named(opsweep):
    huge = "{name: huge, operator: scan, variant: cpu, rows: 2^40, value_bytes: 8}"
    opsweep.write(QUICK, ENDLESS % "0.05s", huge)
    opsweep.run(status=1)
    opsweep.run("--retry", "Fault, TIMEOUT", status=1)
    names = [record["label"]["benchmark"] for record in opsweep.records()]
    assert names == ["quick", "endless", "huge", "endless"]
    assert len(opsweep.summary()) == 3


def test_a_retry_that_succeeds_replaces_the_row_and_one_cut_short_keeps_it(opsweep):
    opsweep.write(QUICK, ENDLESS % "10m")
    opsweep.run("--only", opsweep.plan()[0]["case"])
    row = opsweep.journal().replace(b'"ok"', b'"fault"')
    other = row.replace(*(case["case"].encode() for case in opsweep.plan()))
    (opsweep.results / "journal.jsonl").write_bytes(row + other)
    supervisor = opsweep.start("run", "sweep.yaml", "--retry", "fault")
    wait_until(lambda: len(opsweep.records()) == 3)
    supervisor.terminate()
    assert supervisor.wait() == 4
    assert [row["status"] for row in opsweep.summary()] == ["ok", "fault"]


def test_max_time_ends_the_case_in_hand_and_does_not_blame_it(opsweep):
    opsweep.write(QUICK, ENDLESS % "10m", LAST)
    opsweep.run("--only", opsweep.plan()[0]["case"], "--max-time", "55m")
    stderr = opsweep.run("--max-time", "1s", status=4).stderr
    assert "--max-time is up" in stderr
    assert opsweep.statuses() == [("quick", "ok")]


def test_an_experiment_kept_in_a_results_folder_runs_into_a_new_one(opsweep):
    opsweep.write(QUICK)
    opsweep.run()
    kept = opsweep.results / "experiment.yaml"
    if not kept.exists():
        kept.write_text((opsweep.home / "sweep.yaml").read_text())
    opsweep("run", kept)
    assert (opsweep.home / "out/sweep-rerun/summary.csv").exists()
