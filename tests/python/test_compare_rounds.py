import json
import math
import random
from pathlib import Path
from statistics import mean, median

import pytest

from findings_page import read_findings
from opsweep.analysis.difference import ratio_of_rounds

# The host's load changes every time, by far more than the two variants differ.
WEATHER = [1.0, 1.6, 1.1, 2.3, 1.2, 1.9, 1.0, 1.4]
JITTER = [1.004, 0.998, 1.001, 0.995, 1.0, 1.003, 0.997, 1.002]


@pytest.fixture
def race(results_folder):
    """`cub` takes 4% longer than `auto` in each round."""

    def write(batches=("r1", "r1")):
        slower = [1.04 * ms * jitter for ms, jitter in zip(WEATHER, JITTER, strict=True)]
        times = {"auto": WEATHER, "cub": slower}
        cases = [
            {"case": name, "variant": name, "detail.interleaved": batch, "repetitions": 8}
            | {"median_ms": median(ms), "ci_low_ms": min(ms), "ci_high_ms": max(ms)}
            for (name, ms), batch in zip(times.items(), batches, strict=True)
        ]
        folder = results_folder(cases)
        lines = [f"{c},{n},total,{ms},{n}\n" for c in times for n, ms in enumerate(times[c])]
        (folder / "samples.csv").write_text("case,repetition,phase,ms,round\n" + "".join(lines))
        return folder

    return write


def pair_in(command, folder, *options):
    finished = command("compare", folder, "--variants", "auto,cub", "--json", *options)
    return json.loads(finished.out)["pairs"][0]


def test_pairing_by_round_finds_what_the_hosts_load_hides(command, race):
    folder = race()
    pair = pair_in(command, folder)
    assert (pair["verdict"], pair["rounds"]) == ("slower", 8)
    assert pair["ratio"] == pytest.approx(1.04, abs=0.001)
    assert pair_in(command, folder, "--noise", "1%")["verdict"] == "inconclusive"


def test_cases_of_different_batches_are_not_paired(command, race):
    pair = pair_in(command, race(batches=("r1", "r2")))
    assert (pair["verdict"], pair["rounds"]) == ("inconclusive", 0)


def test_the_findings_pair_by_round_too(command, race):
    folder = race()
    command("report", folder)
    assert "1.04" in str(read_findings(folder))


@pytest.mark.parametrize(("rounds", "quantile"), [(3, 6.2053), (6, 3.1634)])
def test_the_interval_of_a_few_rounds_is_students(rounds, quantile):
    logs = [0.01 * n for n in range(rounds)]
    ratio = ratio_of_rounds([math.exp(log) for log in logs], [1] * rounds)
    error = 0.01 * math.sqrt((rounds + 1) / 12)
    assert math.log(ratio.high / ratio.value) == pytest.approx(quantile * error, rel=0.002)


def test_one_spoilt_turn_in_seven_changes_little():
    ratio = ratio_of_rounds([1.05, 1.051, 1.049, 1.05, 9, 1.052, 1.048], [1] * 7)
    assert 1.04 < ratio.low < ratio.high < 1.06


def test_on_an_h100_the_rule_finds_five_percent_and_seldom_a_false_difference(command):
    folder = Path(__file__).parents[2] / "results/rounds"
    pairs = json.loads(command("compare", folder, "--between", "timeout=60,61", "--json").out)[
        "pairs"
    ]
    assert mean(pair["verdict"] in ("faster", "slower") for pair in pairs) <= 0.05
    for benchmark, least in (("short", 0.8), ("link", 0.6)):
        lows = [pair["interval"][0] for pair in pairs if pair["a"]["benchmark"] == benchmark]
        assert mean(1.05 * low > 1 for low in lows) >= least


@pytest.mark.parametrize("rounds", [3, 8, 20])
def test_equal_cases_are_seldom_called_different_and_never_a_regression(rounds):
    draw = random.Random(rounds)

    def times():
        return [draw.lognormvariate(0, 0.05) * draw.choice([1] * 9 + [1.5]) for _ in range(rounds)]

    ratios = [ratio_of_rounds(times(), times()) for _ in range(2000)]
    assert sum(ratio.verdict in ("faster", "slower") for ratio in ratios) < 0.04 * len(ratios)
    assert not any(ratio.is_slower_among(20 * len(ratios)) for ratio in ratios)
