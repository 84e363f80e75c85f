import json

import pytest

from sweeps import CPU, GPU, H100, sweep, timed


@pytest.fixture
def compare(command, results_folder):
    def run(first, second, *options, **manifest):
        folders = [results_folder(first, name="a", machine=H100)]
        if second is not None:
            folders.append(results_folder(second, name="b", **{"machine": H100} | manifest))
        return command("compare", *folders, *options)

    return run


def pairs(finished):
    return json.loads(finished.out)["pairs"]


@pytest.mark.parametrize(
    ("change", "verdict", "status"),
    [
        ({"median_ms": 2.1}, "slower", 1),
        ({"median_ms": 2.05}, "slower", 0),
        ({"median_ms": 2.02}, "same", 0),
        ({"median_ms": 1.9}, "faster", 0),
        ({"median_ms": 2.4, "ci_low_ms": 1.9}, "inconclusive", 0),
        ({"median_ms": 9, "repetitions": 2}, "inconclusive", 0),
        ({"status": "wrong_result"}, "broken", 1),
    ],
)
def test_the_verdict_and_the_exit_status(compare, change, verdict, status):
    finished = compare([{}], [change], "--json")
    assert (pairs(finished)[0]["verdict"], finished.status) == (verdict, status)


def test_the_interval_joins_both_sides_arms_with_the_allowance(compare):
    first = {"median_ms": 100, "ci_low_ms": 100, "ci_high_ms": 103}
    second = {"median_ms": 200, "ci_low_ms": 200 / 1.04, "ci_high_ms": 200}
    (pair,) = pairs(compare([first], [second], "--json", "--noise", "2%"))
    # ln 1.03, ln 1.04 and ln 1.02 have a root sum of squares of 0.05295.
    assert pair["interval"] == pytest.approx([2 / 1.05438, 2 * 1.02], rel=1e-4)


@pytest.mark.parametrize("case", [CPU, {"placement.input": "host+copy"}, {"median_ms": 0.01}])
def test_tight_samples_prove_less_where_processes_differ_more(compare, case):
    slower = case | {"median_ms": case.get("median_ms", 2) * 1.04}
    assert pairs(compare([case], [slower], "--json"))[0]["verdict"] == "inconclusive"


@pytest.mark.parametrize(("threshold", "status"), [("10%", 0), ("0.04", 1), ("5", 2)])
def test_the_threshold_decides_the_exit_status(compare, threshold, status):
    assert compare([{}], [{"median_ms": 2.1}], "--threshold", threshold).status == status


@pytest.mark.parametrize(("count", "status"), [(1, 1), (200, 0)])
def test_one_marginal_case_among_many_is_no_regression(compare, count, status):
    first = sweep(rows=range(count))
    second = [first[0] | {"median_ms": 2.1, "ci_low_ms": 2.02}, *first[1:]]
    finished = compare(first, second)
    assert (finished.status, "1 slower" in finished.out) == (status, True)


def test_differences_between_the_machines_come_first(compare):
    out = compare([{}], [{}], machine={"gpu": {"name": "V100"}, "driver": "580"}).out
    assert out.split()[out.split().index("gpu.name") :][:3] == ["gpu.name", "H100", "V100"]
    assert out.index("driver") < out.index("verdict")


def test_two_variants_pair_up_whatever_knobs_each_has(compare):
    own = [{"variant": "module", "block": b, "rows": 1, "median_ms": b / 64} for b in (64, 256)]
    cases = [{"block": "auto", "rows": 1}, {"block": "auto", "rows": 2}, *own]
    finished = compare(cases, None, "--variants", "auto,module", "--json")
    assert [(pair["b"]["block"], pair["ratio"]) for pair in pairs(finished)] == [
        (64, 0.5),
        (256, 2),
    ]
    assert len(json.loads(finished.out)["only_in_a"]) == 1


def test_a_slower_variant_sets_the_status_but_is_not_called_a_regression(compare):
    finished = compare(timed({"a": [1], "b": [2]}), None, "--variants", "a,b")
    assert (finished.status, "regression" in finished.out.lower()) == (1, False)
    assert "over 3% slower in 1 pair" in finished.out


def test_a_baseline_of_as_many_cases_as_its_rival_is_not_taken_for_a_sweep_in_step(compare):
    cases = sweep({"variant": "a"}, streams=[1, 2]) + sweep({"variant": "b"}, block=[32, 64])
    assert len(pairs(compare(cases, None, "--variants", "a,b", "--json"))) == 4


def test_the_cpu_meets_every_placement(compare):
    finished = compare([CPU, *sweep(placement__input=GPU)], None, "--variants=cpu,auto", "--json")
    assert [pair["b"]["placement.input"] for pair in pairs(finished)] == GPU


def test_any_column_can_part_the_sides(compare):
    cases = timed({"device": [1, 2], "pinned+direct": [3, 8]}, axis="placement.input")
    finished = compare(cases, None, "--between", "placement=device,pinned", "--json")
    assert [pair["ratio"] for pair in pairs(finished)] == [3, 4]


def test_an_edited_module_is_its_own_counterpart(compare):
    before, after = ([{"case": text, "module_hash": text}] for text in ("01e5", "0002"))
    assert len(pairs(compare(before, after, "--json"))) == 1


@pytest.mark.parametrize(("options", "status"), [([], 2), (["--ignore", "rows"], 0)])
def test_other_cases_pair_only_when_asked_and_then_in_step(compare, options, status):
    first, second = (
        [{"case": n, "rows": n, "median_ms": n // 10} for n in (r, 4 * r)] for r in (10, 11)
    )
    assert compare(first, second, *options).status == status


def test_doubts_are_noted(compare):
    out = compare([{"answer.sum": 1}], [{"answer.sum": 2, "flags": "unverified"}]).out
    assert "B unverified, answers differ" in out


def test_two_gpus_on_one_side_are_refused(compare):
    finished = compare(sweep(gpu=["H100", "V100"]), [{}])
    assert (finished.status, "--where gpu=NAME" in finished.err) == (2, True)


def test_nothing_measured_is_not_a_pass(compare):
    assert compare([{}], [{"status": "unsupported"}]).status == 2


def test_a_name_cannot_steer_the_terminal(compare):
    cases = [{"benchmark": "a\x1b[2J", "variant": name} for name in ("\x1b[1m", "b")]
    assert "\x1b" not in compare(cases, cases).out
