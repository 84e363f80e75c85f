import pytest

import opsweep


def test_answers_stay_exact_beside_cases_that_have_none(results_folder):
    cases = [{"answer.sum": 2**63 - 1}, {"status": "fault"}, {"answer.sum": -(2**63)}]
    sums = opsweep.load(results_folder(cases)).summary["answer.sum"]
    assert sums.dtype == "Int64"
    assert sums.dropna().tolist() == [2**63 - 1, -(2**63)]


@pytest.mark.parametrize("values", [[2**64 - 1, 1], [2**53 + 1, 0.5], ["auto", 3]])
def test_a_column_that_no_one_type_holds_keeps_each_value(results_folder, values):
    summary = opsweep.load(results_folder([{"seed": value} for value in values])).summary
    assert summary["seed"].tolist() == values


def test_labels_stay_text_even_when_they_look_like_numbers_or_nulls(results_folder):
    cases = [{"case": "0012", "benchmark": "NA"}, {"case": "1e10", "benchmark": "7"}]
    results = opsweep.load(results_folder(cases))
    assert results.summary["benchmark"].tolist() == ["NA", "7"]
    assert (
        results.summary["case"].tolist()
        == list(results.samples["case"].unique())
        == ["0012", "1e10"]
    )


@pytest.mark.parametrize("column", ["benchmark", "detail.note"])
def test_only_the_protective_apostrophe_is_removed(results_folder, column):
    written = ["'=1+1", "''@home", "'-5", "'quoted'"]
    summary = opsweep.load(results_folder([{column: text} for text in written])).summary
    assert summary[column].tolist() == ["=1+1", "'@home", "-5", "'quoted'"]


def test_times_are_floats_and_the_manifest_comes_whole(results_folder):
    summary, samples, manifest = opsweep.load(results_folder([{"median_ms": 2}], commit="abc"))
    assert summary["median_ms"].dtype == samples["ms"].dtype == "float64"
    assert manifest == {"format_version": 1, "commit": "abc"}


def test_a_newer_format_is_refused_by_name(results_folder):
    with pytest.raises(opsweep.InputError, match="format_version 2"):
        opsweep.load(results_folder([], format_version=2))


@pytest.mark.parametrize("name", ["manifest.json", "summary.csv", "samples.csv"])
@pytest.mark.parametrize("content", ["", "{}"])
def test_a_damaged_file_is_named(results_folder, name, content):
    folder = results_folder([{}])
    (folder / name).write_text(content)
    with pytest.raises(opsweep.InputError, match=name):
        opsweep.load(folder)
