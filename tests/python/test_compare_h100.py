"""The rule for noise, on one experiment that an H100 ran in separate processes."""

import csv
from itertools import permutations
from pathlib import Path

import pytest

from conftest import write_results
from opsweep.analysis.cases import read_runs
from opsweep.analysis.difference import time_ratio
from opsweep.analysis.values import group

with Path(__file__).with_name("h100_runs.csv").open() as file:
    RUNS = group(csv.DictReader(file), lambda row: row.pop("run"))
SAME = [name for name in RUNS if name.startswith("same")]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """By run, and by what its times were multiplied with."""
    scratch, read = tmp_path_factory.mktemp("h100"), {}
    for name, rows in RUNS.items():
        for factor in (1, 1.05):
            scaled = [
                {
                    key: float(cell) * factor if key.endswith("_ms") else cell
                    for key, cell in r.items()
                }
                for r in rows
            ]
            folder = write_results(scratch / f"{name}-{factor}", scaled)
            read[name, factor] = read_runs([folder])[1]
    return read


def ratios(first, second):
    return [time_ratio(b, a) for a, b in zip(first, second, strict=True)]


def test_at_most_one_identical_case_in_twenty_is_called_different(cases):
    every = [r for a, b in permutations(SAME, 2) for r in ratios(cases[a, 1], cases[b, 1])]
    assert len(every) == 960
    assert sum(ratio.verdict in ("faster", "slower") for ratio in every) <= 0.05 * len(every)
    assert not any(ratio.value > 1.03 and ratio.is_slower_among(48) for ratio in every)


def test_a_busy_link_does_not_make_identical_cases_different(cases):
    busy = [name for name in RUNS if name.startswith("busy")]
    every = [r for a, b in permutations(busy, 2) for r in ratios(cases[a, 1], cases[b, 1])]
    assert len(every) == 288
    assert sum(ratio.verdict in ("faster", "slower") for ratio in every) <= 0.05 * len(every)
    assert not any(ratio.value > 1.03 and ratio.is_slower_among(48) for ratio in every)


def test_five_percent_is_found_in_the_longer_cases_that_need_no_cpu(cases):
    verdicts = [
        time_ratio(b, a).verdict
        for first, second in permutations(SAME, 2)
        for a, b in zip(cases[first, 1], cases[second, 1.05], strict=True)
        if a.cells["median_ms"] >= 0.05
        and a.get("placement") in ("device", "pinned+direct", "pinned+copy")
    ]
    assert verdicts.count("slower") >= 0.9 * len(verdicts) > 0


@pytest.mark.parametrize("name", SAME)
def test_five_percent_more_rows_are_a_regression(cases, name):
    every = ratios(cases[name, 1], cases["more-rows", 1])
    assert any(1.03 < ratio.value < 1.06 and ratio.is_slower_among(48) for ratio in every)
