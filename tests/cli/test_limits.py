import json
import os
from pathlib import Path

import pytest
from driver import read_csv

SCAN = "{operator: scan, variant: cpu, rows: 2^20, repetitions: 3, cache: [cold, warm]}"


@pytest.fixture
def cache(opsweep, tmp_path):
    opsweep.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    opsweep.env["CUDA_VISIBLE_DEVICES"] = ""
    return tmp_path / "cache/opsweep"


def test_doctor_explains_a_machine_without_a_gpu_and_keeps_its_ceilings(opsweep, cache):
    output = opsweep("doctor").stdout
    for fact in ("toolkit", "NUMA", "lock limit", "huge pages", "Remedies"):
        assert fact in output
    assert output.count("unsupported: ") == 12
    (kept,) = cache.iterdir()
    ceilings = json.loads(kept.read_text())
    assert f"{ceilings['host_read']:.1f} GB/s" in output
    assert ceilings["device_read"] is None


def test_rows_are_set_against_the_kept_ceilings_and_damaged_ones_are_replaced(opsweep, cache):
    opsweep.write(SCAN)
    assert "limits" in opsweep.run("-o", "first").stderr
    (kept,) = cache.iterdir()
    kept.write_text(json.dumps({**json.loads(kept.read_text()), "host_read": 1e-6}))

    assert "limits" not in opsweep.run().stderr
    assert opsweep.manifest()["machine"]["ceilings_gb_per_s"]["host_read"] == 1e-6
    cold, warm = opsweep.summary()
    assert float(cold["share_of_limit"]) == pytest.approx(float(cold["gb_per_s"]) / 1e-6, rel=1e-5)
    # Whether the host is busy is not ours to decide.
    flags = [row["flags"].removesuffix("disturbed").rstrip("+") for row in (cold, warm)]
    assert flags == ["above_limit", ""]

    kept.write_text("{")
    opsweep.run("-o", "third")
    assert json.loads(kept.read_text())["host_read"] > 1e-6


def test_blocking_launches_are_never_calibrated(opsweep, cache):
    opsweep.env["CUDA_LAUNCH_BLOCKING"] = "1"
    opsweep.write(SCAN)
    opsweep.run()
    assert [row["share_of_limit"] for row in opsweep.summary()] == ["", ""]
    assert not cache.exists()


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="the kernel hides waits")
def test_threads_that_share_one_core_are_flagged_as_starved(opsweep):
    opsweep.write("{operator: scan, variant: cpu, rows: 2^25, threads: 4, cache: warm}")
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cpus)})
    try:
        opsweep.run()
    finally:
        os.sched_setaffinity(0, cpus)
    assert "disturbed" in opsweep.summary()[0]["flags"]
    assert {row["disturbed"] for row in read_csv(opsweep.results / "samples.csv")} == {"starved"}
