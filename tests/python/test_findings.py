"""What the report says in words."""

import pytest

from opsweep.analysis.cases import read_runs
from opsweep.analysis.wording import TIMES
from opsweep.report.findings import Findings
from opsweep.report.html import tag
from sweeps import sweep, timed


@pytest.fixture
def said(results_folder):
    def sentences(cases):
        findings = Findings(read_runs([results_folder(cases)])[1])
        texts = ("".join(tag("p", *words).itertext()) for words in findings.sentences())
        return [text.replace(TIMES, "x") for text in texts]

    return sentences


def test_the_winner_is_named_with_its_lead(said):
    assert said(timed({"a": [1], "b": [2], "c": [8]})) == [
        "a is fastest (8.00 GB/s): 2.00x as fast as b, and 8.00x as fast as the slowest, c."
    ]


def test_a_lead_within_noise_makes_no_winner(said):
    assert said(timed({"a": [1], "b": [1.01], "c": [3]})) == [
        "a and b share the lead, within noise (8.00 GB/s): 3.00x as fast as c."
    ]


def test_a_wide_interval_makes_no_winner(said):
    cases = [{"variant": "a", "median_ms": 1}, {"variant": "b", "median_ms": 2, "ci_low_ms": 0.9}]
    assert said(cases)[0].startswith("a and b share the lead")


def test_single_repetitions_are_not_ranked(said):
    (sentence,) = said(timed({"a": [1], "b": [5]}, {"repetitions": 1}))
    assert sentence.startswith("Nothing is ranked")


def test_a_flip_is_placed_between_the_last_and_first_clear_orders(said):
    assert said(timed({"a": [1, 1, 1, 2, 4], "b": [2, 2, 2, 2, 2]})) == [
        "a is fastest from rows=1 to 3: 2.00x as fast as b.",
        "a and b share the lead, within noise, at rows=4.",
        "b is fastest at rows=5: 2.00x as fast as a.",
        "The ranking flips: b overtakes a between rows=3 and 5.",
    ]


def test_many_different_outcomes_are_tallied(said):
    times = {"a": [1, 1, 2, 2, 1, 1], "b": [2, 4, 1, 2, 1, 2], "c": [2, 4, 2, 1, 2, 1]}
    sentences = said(timed(times))
    assert sentences[0].startswith("a is fastest in 2 of 6 workloads: 2.00x to 4.00x as fast as")
    assert sentences[3] == "In 2 of 6 workloads the lead is within noise."


def test_noise_makes_no_flip(said):
    assert not any("flips" in text for text in said(timed({"a": [1, 1.01], "b": [1.01, 1]})))


def test_different_tasks_are_not_ranked_against_each_other(said):
    cases = [{"selectivity": 0.1, "median_ms": 1}, {"selectivity": 0.9, "median_ms": 4}]
    assert said(cases) == [
        "From 8.00 GB/s (selectivity=10%) to 2.00 GB/s (selectivity=90%): a factor of 4.00."
    ]


def test_the_best_placement_outside_the_gpu_is_named_too(said):
    times = {"device": [1], "host+copy": [100], "pinned+direct": [20]}
    assert said(timed(times, axis="placement.input"))[1] == (
        "With data outside GPU memory: pinned+direct is fastest (0.400 GB/s): "
        "5.00x as fast as host+copy."
    )


def test_a_tuned_variant_is_ranked_at_its_best(said):
    own = [{"variant": "module", "block": b, "median_ms": ms} for b, ms in ((64, 4), (256, 1))]
    assert said([{"block": "auto"}, *own]) == [
        "module (block=256) is fastest (8.00 GB/s): 2.00x as fast as auto.",
        "Each is ranked at its best setting of block, which is up to 4.00x as fast as its worst.",
    ]


def test_an_unverified_winner_is_marked(said):
    sentences = said([{}, {"variant": "module", "median_ms": 1, "flags": "unverified+disturbed"}])
    assert sentences[0].startswith("module (unverified) is fastest")
    assert sentences[1] == "Flagged: 1 unverified, 1 disturbed."


def test_a_workload_that_the_winner_could_not_run_is_not_passed_over(said):
    cases = timed({"a": [1, 1, 1], "b": [2, 2, 2]})
    cases[2]["status"] = "out_of_memory"
    assert said(cases)[1] == "In 1 more workload, only one case has a result: b."


def test_failures_are_counted_and_never_ranked(said):
    assert said(sweep({"status": "wrong_result"}, variant="ab")) == [
        "No result for 2 of 2 cases: 2 wrong_result."
    ]
