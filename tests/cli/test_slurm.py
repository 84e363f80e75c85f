"""`submit`, against a real Slurm."""

import getpass
import re

import numpy as np
import pytest
from driver import ENDLESS, LAST, QUICK, many, wait_until
from slurm_cluster import obstacle, running_cluster


@pytest.fixture(scope="module")
def cluster():
    if reason := obstacle():
        pytest.skip(reason)
    with running_cluster() as running:
        yield running


@pytest.fixture
def slurm(cluster, opsweep):
    opsweep.env = {**cluster.env, "OPSWEEP_PYTHON": "echo"}
    yield cluster
    cluster("scancel", "--user", getpass.getuser())
    cluster.wait_until_idle()


def submit(opsweep, *arguments):
    """The ids of the array and of the report's job."""
    stdout = opsweep("submit", "sweep.yaml", *arguments).stdout
    return re.findall(r"^job (?:array )?(\d+):", stdout, re.MULTILINE)


def logs(opsweep):
    return "".join(path.read_text() for path in sorted(opsweep.results.glob("slurm/*.log")))


def test_an_array_runs_every_case_once_and_then_draws_the_report(opsweep, slurm):
    opsweep.env = slurm.env
    opsweep.write(many(9))
    jobs = submit(opsweep, "--shards", "3", "--", "-p", "other", "--comment", "it's mine")
    slurm.wait_until_idle()
    opsweep.assert_each_case_ran_once()
    assert "9 cases: 9 ok" in logs(opsweep)
    assert "quick" in (opsweep.results / "report.html").read_text()
    assert len(list(opsweep.results.glob("slurm/*.log"))) == 4
    assert len(jobs) == 2
    for job in jobs:
        assert re.search(
            r"(?s)Partition=other.*Comment=it's mine", slurm("scontrol", "show", "job", job)
        )


def test_users_words_stay_text(opsweep, slurm):
    opsweep.write(QUICK)
    names = ["100%j `touch x`; $(touch x)\n#SBATCH --hold", "-back\\slash %a"]
    for name in names:
        words = ("--set", "rows=[7, 8]", f"--output={name}", "--shards", "2")
        submit(opsweep, *words, "--", "--array", "0-1%1")
    slurm.wait_until_idle()
    for name in names:
        logged = (path.read_text() for path in (opsweep.home / name).glob("slurm/*.log"))
        assert "".join(logged).count("2 cases: 2 ok") == 1
    assert {path.name for path in opsweep.home.iterdir()} == {"sweep.yaml", *names}


def test_a_requeued_job_resumes_and_the_report_waits_for_it(opsweep, slurm):
    opsweep.write(QUICK, ENDLESS % "10s", LAST)
    array, _ = submit(opsweep, "--shards", "1")
    wait_until(opsweep.records)
    slurm("scontrol", "requeue", f"{array}_0")
    slurm.wait_until_idle()
    opsweep.assert_each_case_ran_once()
    assert "resuming: 1 of 3" in logs(opsweep)
    assert logs(opsweep).count("opsweep report") == 1
    assert "3 cases: 2 ok" in next(opsweep.results.glob("slurm/*-report.log")).read_text()


@pytest.mark.parametrize("rows", [3, 3 << 20], ids=["copied", "too large to copy"])
def test_a_task_runs_what_was_submitted_or_else_nothing(opsweep, slurm, rows):
    np.save(opsweep.home / "keys.npy", np.ones(rows, dtype=np.int32))
    opsweep.write(QUICK.replace("rows: 100", "column: keys.npy, low: 0, high: 9"))
    array, _ = submit(opsweep, "--shards", "1", "--set", "seed=7", "--", "--hold")
    (opsweep.home / "sweep.yaml").unlink()
    np.save(opsweep.home / "keys.npy", np.zeros(rows, dtype=np.int32))
    slurm("scontrol", "release", array)
    slurm.wait_until_idle()
    if rows == 3:
        (row,) = opsweep.summary()
        assert (row["column"], row["seed"], row["answer.sum"]) == ("keys.npy", "7", "3")
    else:
        assert "has changed since it was submitted" in logs(opsweep)
        assert not opsweep.records()


def test_at_max_time_a_job_requeues_itself_for_as_long_as_it_advances(opsweep, slurm):
    opsweep.write(QUICK.replace("quick", "calibrates"))
    opsweep.run("-o", "first")
    opsweep.write(QUICK, ENDLESS % "10m")
    submit(opsweep, "--shards", "1", "--max-time", "3s")
    slurm.wait_until_idle()
    assert logs(opsweep).count("requeueing") == 1
    assert "no case was gained" in logs(opsweep)
    assert opsweep.statuses() == [("quick", "ok")]


def test_what_the_jobs_would_refuse_is_not_queued(opsweep, slurm):
    opsweep.write(QUICK)
    refusal = opsweep("submit", "sweep.yaml", "--shards", "2", "--", "-p", "absent", status=2)
    assert "invalid partition" in refusal.stderr.lower()
    refusal = opsweep("submit", "sweep.yaml", "--shards", "2", "-o", ".", status=2)
    assert "no run to resume" in refusal.stderr
    assert slurm("squeue", "--noheader") == ""


def test_without_slurm_submit_says_what_to_do(opsweep):
    opsweep.env["PATH"] = str(opsweep.home)
    opsweep.write(QUICK)
    assert "--shard I/N" in opsweep("submit", "sweep.yaml", "--shards", "2", status=3).stderr
