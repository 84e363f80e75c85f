import json
import os
import re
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


def test_a_kept_ceiling_that_is_beaten_or_damaged_is_measured_again(opsweep, cache):
    opsweep.write(SCAN)
    assert "limits" in opsweep.run("-o", "first").stderr
    (kept,) = cache.iterdir()
    as_if_under_load = {"host_read": 1e-6, "host_write": 1e6}
    kept.write_text(json.dumps(json.loads(kept.read_text()) | as_if_under_load))

    assert "limits" not in opsweep.run().stderr
    ceilings = json.loads(kept.read_text())
    assert ceilings["host_read"] > 1e-3
    assert ceilings["host_write"] == 1e6
    assert opsweep.manifest()["machine"]["ceilings_gb_per_s"] == ceilings

    kept.write_text("{")
    opsweep.run("-o", "third")
    assert json.loads(kept.read_text())["host_read"] > 1e-6


def test_a_case_is_set_against_its_probe_unless_its_data_stays_in_the_cache(opsweep, cache):
    opsweep.write(SCAN.replace("rows: 2^20", "rows: 100"))
    opsweep.run("-o", "first")
    (kept,) = cache.iterdir()
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"host_read": 1e6}))
    opsweep.run()
    cold, warm = opsweep.summary()
    assert not warm["detail.host_read_gb_per_s"]
    for row, limit in ((cold, float(cold["detail.host_read_gb_per_s"])), (warm, 1e6)):
        share = float(row["gb_per_s"]) / limit
        assert float(row["share_of_limit"]) == pytest.approx(share, rel=0.02)


def test_the_self_test_has_every_operator_and_placement(opsweep, cache):
    output = opsweep("doctor", "--check", "-o", opsweep.results).stdout
    rows = opsweep.summary()
    assert f"{len(rows)} cases: " in output
    assert {row["status"] for row in rows if row["variant"] == "cpu"} == {"ok"}
    listing = opsweep("list").stdout
    assert {row["operator"] for row in rows} == set(re.findall(r"^(\w+): ", listing, re.MULTILINE))
    placements = re.findall(r"^  (\S+) +unsupported: ", output, re.MULTILINE)
    assert {row["placement.probe"] for row in rows if row["variant"] == "auto"} == {"", *placements}


def test_blocking_launches_are_never_calibrated(opsweep, cache):
    opsweep.env["CUDA_LAUNCH_BLOCKING"] = "1"
    opsweep.write(SCAN)
    opsweep.run()
    assert opsweep.summary()[1]["share_of_limit"] == ""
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
