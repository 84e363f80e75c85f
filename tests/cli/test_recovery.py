"""Crashes, timeouts, interruptions and resuming."""

import os
import signal
from pathlib import Path

import pytest
from driver import ENDLESS, LAST, PATIENCE_S, QUICK, wait_until


def state_of(process_id):
    """The process's state letter and its parent's id, or None if it has gone."""
    try:
        state, parent = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None
    return state, int(parent)


def has_ended(process_id):
    return (state_of(process_id) or "Z")[0] == "Z"


def start_and_get_stuck(opsweep, *arguments):
    """A supervisor that has finished one case and cannot finish the second, and its worker's id."""
    opsweep.write(QUICK, ENDLESS % "10m", LAST)
    supervisor = opsweep.start("run", "sweep.yaml", *arguments)
    wait_until(lambda: opsweep.journal().endswith(b"\n"))
    ids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    (worker,) = (i for i in ids if (state_of(i) or (None, None))[1] == supervisor.pid)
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


@pytest.mark.parametrize("name", ["thesis.tex", "summary.csv", "manifest.json", "journal.jsonl"])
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
