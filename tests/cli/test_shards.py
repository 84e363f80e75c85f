"""Sweeps that are split between shards or GPUs."""

import itertools
import os
import signal
from pathlib import Path

import pytest
from driver import ENDLESS, PATIENCE_S, QUICK, children_of, many, wait_until

PAIRS = (
    "{operator: join, variant: [cpu, cpu_radix], build_rows: 10, repetitions: 2, cache: warm,"
    " probe_rows: {from: 100, to: 600, step: 100}}"
)


def test_shards_keep_variants_together_and_the_last_draws_the_report(opsweep):
    opsweep.env["OPSWEEP_PYTHON"] = "echo"
    opsweep.write(PAIRS)
    for shard in range(3):
        output = opsweep.run("--shard", f"{shard}/3")
        sizes = [row["probe_rows"] for row in opsweep.summary()]
        assert len(sizes) == 4 * (shard + 1)
        assert all(sizes.count(size) == 2 for size in sizes)
        assert opsweep.status()["not_run"] == 12 - len(sizes)
        assert ("opsweep report" in output.stdout) == (shard == 2)
    opsweep.assert_each_case_ran_once()


def test_shards_that_start_at_once_fill_one_folder(opsweep):
    opsweep.write(many(60))
    shards = [opsweep.start("run", "sweep.yaml", "--shard", f"{i}/6") for i in range(6)]
    for shard in shards:
        _, stderr = shard.communicate(timeout=PATIENCE_S)
        assert shard.returncode == 0, stderr
    opsweep.assert_each_case_ran_once()


def test_a_sweep_can_be_finished_with_another_split_or_none(opsweep):
    opsweep.write(many(12))
    opsweep.run("--shard", "0/3")
    opsweep.run("--shard", "1/2")
    opsweep.run()
    opsweep.assert_each_case_ran_once()


def test_a_shard_with_nothing_to_do_says_so(opsweep):
    opsweep.write(QUICK)
    assert "nothing to do" in opsweep.run("--shard", "1/2").stderr


@pytest.fixture
def two_gpus(opsweep):
    """Two workers share the GPU where there is one. Without a driver, they run the CPU variants."""
    first = opsweep.env.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    opsweep.env["CUDA_VISIBLE_DEVICES"] = f"{first},{first}"
    return ("--gpus", "0,1")


def test_gpus_are_numbered_within_cuda_visible_devices(opsweep):
    opsweep.env["CUDA_VISIBLE_DEVICES"] = "5,0"
    opsweep.write(QUICK, ENDLESS % "10m")
    assert "leaves 2 GPUs" in opsweep.run("--gpus", "5", status=2).stderr
    supervisor = opsweep.start("run", "sweep.yaml", "--gpus", "1")
    wait_until(opsweep.journal)
    (worker,) = children_of(supervisor.pid)
    assert b"CUDA_VISIBLE_DEVICES=0" in Path(f"/proc/{worker}/environ").read_bytes().split(b"\0")


@pytest.mark.parametrize("options", [[], ["--overlap"], ["--shard", "0/1"]])
def test_workers_share_out_the_cases(opsweep, two_gpus, options):
    opsweep.write(PAIRS)
    opsweep.run(*two_gpus, *options)
    opsweep.assert_each_case_ran_once()


def test_gpus_all_runs_wherever_a_plain_run_does(opsweep):
    opsweep.write(QUICK)
    opsweep.run("--gpus", "All")
    opsweep.assert_each_case_ran_once()


def test_cpu_cases_take_turns(opsweep, two_gpus):
    opsweep.write(*((ENDLESS % "0.3s").replace("2^22", rows) for rows in ("1e6", "2e6", "3e6")))
    opsweep.run(*two_gpus, status=1)
    # Each is ended 0.3 s after it starts, so rows that come closer together had overlapped.
    ends = sorted(record["ended"] for record in opsweep.records())
    assert all(later - earlier >= 0.3 for earlier, later in itertools.pairwise(ends))


def test_with_overlap_a_case_passes_one_that_is_stuck_and_a_signal_stops_all(opsweep, two_gpus):
    opsweep.write(ENDLESS % "10m", QUICK)
    supervisor = opsweep.start("run", "sweep.yaml", *two_gpus, "--overlap")
    wait_until(opsweep.records)
    os.killpg(supervisor.pid, signal.SIGINT)
    supervisor.communicate(timeout=PATIENCE_S)
    assert supervisor.returncode == 4
    assert opsweep.statuses() == [("quick", "ok")]


@pytest.mark.usefixtures("gpu")
def test_a_gpu_that_the_machine_lacks_is_refused(opsweep):
    opsweep.env.pop("CUDA_VISIBLE_DEVICES", None)
    opsweep.write(QUICK)
    assert "GPU 63" in opsweep.run("--gpus", "63", status=2).stderr


@pytest.mark.usefixtures("gpu")
def test_two_workers_give_verified_rows_in_every_placement(opsweep, two_gpus):
    opsweep.write("{operator: scan, rows: [1e5, 2e5, 3e5], placement: [device, pinned, host]}")
    opsweep.run(*two_gpus)
    opsweep.assert_each_case_ran_once()
    assert all(row["status"] == "ok" and row["gpu"] for row in opsweep.summary())
