"""What the report says in its tables of winners, and in words."""

import pytest

from findings_page import read_findings
from sweeps import GPU, sweep, timed

TIED = "tied, within noise"


@pytest.fixture
def said(results_folder):
    return lambda cases, **manifest: read_findings(results_folder(cases, **manifest))


def cells(findings, *headings):
    return [tuple(" / ".join(row[name]) for name in headings) for row in findings.rows]


def test_the_winner_is_named_with_its_lead(said):
    findings = said(timed({"a": [1], "b": [2], "c": [8]}))
    assert cells(findings, "Winner", "Throughput (GB/s)", "Lead", "Runner-up") == [
        ("a", "8.00", "2.00x", "b")
    ]
    assert findings.sentences == ["The fastest is 8.00x as fast as the slowest: c."]


def test_a_lead_within_noise_makes_no_winner(said):
    findings = said(timed({"a": [1], "b": [1.01], "c": [3]}))
    assert cells(findings, "Winner", "Lead", "Runner-up") == [(f"a / b / {TIED}", "3.00x", "c")]


def test_a_wide_interval_makes_no_winner(said):
    cases = [{"variant": "a", "median_ms": 1}, {"variant": "b", "median_ms": 2, "ci_low_ms": 0.9}]
    assert cells(said(cases), "Winner", "Lead") == [(f"a / b / {TIED}", "")]


def test_single_repetitions_are_not_ranked(said):
    rows, _, (sentence,) = said(timed({"a": [1], "b": [5]}, {"repetitions": 1}))
    assert (rows, sentence.startswith("Nothing is ranked")) == ([], True)


def test_a_flip_is_placed_between_the_last_and_first_clear_orders(said):
    findings = said(timed({"a": [1, 1, 0.5, 2, 4], "b": [2, 2, 2, 2, 2]}))
    assert cells(findings, "Workload", "Winner", "Lead") == [
        ("rows=1 to 3", "a", "2.00x to 4.00x"),
        ("rows=4", f"a / b / {TIED}", ""),
        ("rows=5", "b", "2.00x"),
    ]
    assert findings.sentences == ["Between rows=3 and 5, b overtakes a."]


def test_the_table_stays_small_however_many_winners_there_are(said):
    findings = said(timed({f"v{n}": [2] * n + [1] + [2] * (19 - n) for n in range(20)}))
    assert (len(findings.rows), len(findings.each)) == (5, 20)


def test_noise_makes_no_flip(said):
    assert said(timed({"a": [1, 1.01], "b": [1.01, 1]})).sentences == []


def test_different_tasks_are_not_ranked_against_each_other(said):
    cases = [{"selectivity": 0.1, "median_ms": 1}, {"selectivity": 0.9, "median_ms": 4}]
    assert said(cases).sentences == [
        "The results range from 8.00 GB/s (selectivity=10%) to 2.00 GB/s (selectivity=90%), "
        "a factor of 4.00."
    ]


def test_hybrid_is_partly_in_gpu_memory_even_if_the_folder_does_not_say_how_much(said):
    times = {"device": [1], "hybrid": [10], "host+copy": [100], "pinned+direct": [20]}
    assert cells(said(timed(times, axis="placement.input")), "Input on GPU", "Winner", "Lead") == [
        ("all", "device", "10.0x"),
        ("part", "hybrid", "2.00x"),
        ("none", "pinned+direct", "5.00x"),
    ]


def test_a_few_bytes_less_on_the_gpu_make_no_contest_of_their_own(said):
    cases = [
        {"variant": name, "median_ms": ms, "stored_bytes": 10**6, "gpu_input_bytes": on_gpu}
        for name, ms, on_gpu in (("a", 1, 10**6), ("b", 2, 20), ("c", 4, 10), ("d", 8, 10))
    ]
    assert cells(said(cases), "Input on GPU", "Winner") == [("all", "a"), ("under 1%", "b")]


def test_every_role_that_moves_is_named_and_none_is_taken_for_a_tuning(said):
    times = {(0, 0): 1, (0, 1): 4, (1, 0): 5, (1, 1): 30}
    cases = [
        {"placement.a": GPU[a], "placement.b": GPU[b], "placement.c": GPU[b], "median_ms": ms}
        | {"placement.small": "device"}
        for (a, b), ms in times.items()
    ]
    findings = said(cases)
    assert cells(findings, "Winner", "Lead") == [
        ("a, b and c in device", "4.00x"),
        ("a in device; b and c in pinned+direct", "1.25x"),
    ]
    assert findings.sentences == [
        "The fastest is 30.0x as fast as the slowest: a, b and c in pinned+direct."
    ]


def test_a_role_whose_columns_are_all_placed_is_not_named(said):
    roles = {"input": {"kind": "input", "columns": ["key", "value"]}}
    cases = sweep(placement__input__key=GPU, placement__input__value=GPU)
    cases = [
        {"placement.input": case["placement.input.key"], "median_ms": 2**n} | case
        for n, case in enumerate(cases)
    ]
    assert cells(said(cases, operators={"scan": {"roles": roles}}), "Winner")[:2] == [
        ("key and value in device",),
        ("key in device, value in pinned+direct",),
    ]


def test_a_tuned_variant_is_ranked_at_its_best(said):
    own = [{"variant": "module", "block": b, "median_ms": ms} for b, ms in ((64, 4), (256, 1))]
    findings = said([{"block": "auto"}, *own])
    assert cells(findings, "Winner", "Runner-up") == [("module (block=256)", "auto")]
    assert findings.sentences[1] == (
        "Each rival is ranked at its best setting of block, "
        "which is up to 4.00x as fast as its worst."
    )


def test_a_variant_with_no_table_is_not_ranked_against_a_table_on_the_host(said):
    tables = [("hash", "device", 1), ("hash", "pinned+direct", 296), ("module", None, 2)]
    cases = [
        {"variant": name, "placement.input": "device", "placement.table": at, "median_ms": ms}
        for name, at, ms in tables
    ]
    findings = said(cases)
    assert cells(findings, "Winner", "Lead", "Runner-up") == [
        ("hash", "2.00x", "module"),
        ("hash", "", "none"),
    ]
    assert ["pinned" in where for (where,) in cells(findings, "Workload")] == [False, True]
    assert findings.sentences == []
    assert said(cases[1:], name="two").rows == []


def test_the_tunings_of_a_lone_method_compete(said):
    findings = said(timed({64: [4, 1], 256: [1, 2]}, axis="block"))
    assert cells(findings, "Winner", "Runner-up") == [
        ("block=256", "block=64"),
        ("block=64", "block=256"),
    ]
    assert findings.sentences == ["Between rows=1 and 2, block=64 overtakes block=256."]


def test_an_unverified_winner_is_marked(said):
    findings = said([{}, {"variant": "module", "median_ms": 1, "flags": "unverified+disturbed"}])
    assert cells(findings, "Winner") == [("module (unverified)",)]
    assert findings.sentences == ["1 case is flagged unverified and 1 case is flagged disturbed."]


def test_a_workload_that_the_winner_could_not_run_is_not_passed_over(said):
    cases = timed({"a": [1, 1, 1], "b": [2, 2, 2]})
    cases[2]["status"] = "out_of_memory"
    assert cells(said(cases), "Workload", "Winner", "Runner-up")[1] == ("rows=3", "b", "none")


def test_failures_are_counted_and_never_ranked(said):
    assert said(sweep({"status": "wrong_result"}, variant="ab")) == (
        [],
        [],
        ["2 cases are without a result (2 wrong_result)."],
    )
