import json

import duckdb
import pytest

from sweeps import sweep, timed


@pytest.fixture
def export(command, results_folder, tmp_path):
    def run(cases, name, *options):
        finished = command("export", results_folder(cases), "-o", tmp_path / name, *options)
        assert (finished.status, finished.out) == (0, f"{tmp_path / name}\n"), finished.err
        return tmp_path / name

    return run


def selected(path, columns):
    return duckdb.read_parquet(str(path)).select(columns).fetchall()


def test_parquet_keeps_integers_exact_gaps_null_and_text_as_typed(export):
    cases = [
        {"benchmark": "'=1+1", "answer.sum": 2**63 - 1, "block": "auto"},
        {"benchmark": "007", "status": "fault", "block": 256},
    ]
    assert selected(export(cases, "it's.parquet"), 'benchmark, "answer.sum", block, median_ms') == [
        ("=1+1", 2**63 - 1, "auto", 2.0),
        ("007", None, "256", None),
    ]


def test_the_samples_follow_where(export):
    path = export(timed({"a": [1], "b": [2]}), "s.parquet", "--samples", "--where", "variant=b")
    assert selected(path, "ms") == [(pytest.approx(ms),) for ms in (2.01, 2, 1.99)]


def test_with_no_output_every_format_goes_into_the_folder(command, results_folder):
    folder = results_folder([{}])
    assert len(command("export", folder).out.splitlines()) == 4
    assert len(selected(folder / "samples.parquet", "ms")) == 3
    assert len(selected(folder / "summary.parquet", "median_ms")) == 1


def test_google_benchmark_gets_each_repetition_and_no_time_for_a_failure(export):
    cases = [{"rows": 1, "flags": "unverified"}, {"rows": 2, "status": "fault", "message": "oh"}]
    document = json.loads(export(cases, "b.json").read_text())
    entries, (failed,) = document["benchmarks"], document["unmeasured"]
    name = "scan/auto/rows:1/unverified"
    assert [(entry["name"], entry["real_time"], entry["time_unit"]) for entry in entries] == [
        *((name, pytest.approx(ms * 1e6), "ns") for ms in (2.01, 2, 1.99)),
        (f"{name}_mean", pytest.approx(2e6), "ns"),
        (f"{name}_median", 2e6, "ns"),
    ]
    assert entries[-1]["bytes_per_second"] == 4e9
    assert (failed["status"], failed["message"]) == ("fault", "oh")


def test_a_google_benchmark_name_does_not_depend_on_where(export):
    path = export(sweep(rows=[1, 2]), "b.json", "--where", "rows=2")
    assert json.loads(path.read_text())["benchmarks"][0]["name"] == "scan/auto/rows:2"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "b.json"], "--where gpu=NAME"),
        (["-o", "b.xlsx"], "must end in"),
        (["-o", "b.tex", "--samples"], "--samples needs"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(
    command, results_folder, monkeypatch, options, cause
):
    monkeypatch.chdir(results_folder(sweep(gpu=["H100", "V100"])))
    finished = command("export", ".", *options)
    assert (finished.status, cause in finished.err) == (2, True)
