"""`status`, and folders that an earlier version wrote."""

import json
import shutil
from pathlib import Path

import pytest
from driver import CHECKOUT, ENDLESS, LAST, QUICK, read_csv, wait_until

VERSION_1 = Path(__file__).with_name("version-1")
COUNTS = "6 cases: 3 ok, 2 unsupported, 1 out_of_memory"


def test_status_follows_a_run_and_mends_the_tables_after_a_kill(opsweep):
    opsweep.write(QUICK, ENDLESS % "10m", LAST)
    supervisor = opsweep.start("run", "sweep.yaml")
    wait_until(lambda: (opsweep.results / "summary.csv").exists() and opsweep.summary())
    expected = {"cases": 3, "not_run": 2, "statuses": {"ok": 1}, "unverified": 0}
    assert opsweep.status() == {**expected, "running": True}
    supervisor.kill()
    supervisor.wait()

    summary = opsweep.results / "summary.csv"
    summary.write_text(summary.read_text().partition("\n")[0] + "\n")
    assert opsweep.status() == {**expected, "running": False}
    assert opsweep.statuses() == [("quick", "ok")]
    assert "3 cases: 1 ok, 2 not run" in opsweep("status", opsweep.results).stdout


def test_the_tables_are_mended_before_python_reads_them(opsweep):
    opsweep.write(QUICK)
    opsweep.run()
    (opsweep.results / "summary.csv").unlink()
    opsweep("report", opsweep.results)
    assert opsweep.statuses() == [("quick", "ok")]


@pytest.mark.parametrize("name", ["summary.csv", "samples.csv"])
@pytest.mark.parametrize("kept", [0, 120])
def test_a_table_that_was_emptied_or_cut_is_written_again(opsweep, name, kept):
    opsweep.write(QUICK)
    opsweep.run()
    whole = opsweep.files()
    (opsweep.results / name).write_bytes(whole[name][:kept])
    opsweep.status()
    assert opsweep.files() == whole


def test_published_results_have_a_status_without_their_journal(opsweep):
    folder = CHECKOUT / "results/quickstart"
    counts = json.loads(opsweep("status", folder, "--json").stdout)
    assert counts["statuses"] == {"ok": len(read_csv(folder / "summary.csv"))}


@pytest.fixture
def old(opsweep):
    shutil.copytree(VERSION_1, opsweep.results)
    shutil.copy(VERSION_1.with_suffix(".yaml"), opsweep.home / "sweep.yaml")
    return opsweep


def test_a_version_1_folder_has_a_status_and_is_left_as_it_is(old):
    files = old.files()
    assert COUNTS in old("status", old.results).stdout
    assert "another build" in old.run(status=2).stderr
    assert old.files() == files
    (old.results / "journal.jsonl").unlink()
    assert COUNTS in old("status", old.results).stdout


def test_a_version_1_journal_gives_the_same_rows_and_ids_today(old):
    before = old.summary()
    (old.results / "summary.csv").unlink()
    old("status", old.results)
    assert [{column: row[column] for column in before[0]} for row in old.summary()] == before
    assert [case["case"] for case in old.plan()] == [row["case"] for row in before]


@pytest.mark.usefixtures("with_python")
def test_a_version_1_folder_can_be_drawn(old):
    old("report", old.results)
    assert "sizes" in (old.results / "report.html").read_text()
