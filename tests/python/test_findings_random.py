"""Every claim of the findings, against a brute-force reading of seeded random results.

Times are powers of two, so two cases are either equal or far beyond noise, and the reading needs
no rule for noise of its own.
"""

import random
import re
from itertools import product

import pytest

from conftest import write_results
from findings_page import read_findings

ROWS = (1, 2, 3, 4)
BYTES = {"build": 200, "probe": 800}
ON_GPU = {"device": 1, "hybrid": 0.5, "pinned+direct": 0}
SHARES = {"all": 1, "none": 0} | {f"{percent}%": percent / 100 for percent in range(10, 100, 10)}


def random_cases(seed):
    chance = random.Random(seed)
    builds, probes = (chance.sample(list(ON_GPU), chance.choice([2, 3])) for _ in BYTES)
    blocks = chance.choice([[64], [64, 128]])
    return [
        {"variant": variant, "rows": rows, "block": block}
        | {"placement.build": build, "placement.probe": probe}
        | {"status": "ok" if chance.random() < 0.9 else "fault"}
        | {"median_ms": 2 ** chance.randrange(12), "input_bytes": 2**12 * 10**6}
        | {
            "stored_bytes": 1000,
            "gpu_input_bytes": round(200 * ON_GPU[build] + 800 * ON_GPU[probe]),
        }
        for variant, rows, block, build, probe in product("xy", ROWS, blocks, builds, probes)
    ]


def method(case):
    return case["variant"], case["placement.build"], case["placement.probe"]


def share(case):
    return case["gpu_input_bytes"] / 1000


def named(name, cases):
    """The cases that a name such as `x with build and probe in device (block=64)` stands for."""
    variant, places, block = re.fullmatch(r"(\w) with (.*?)(?: \(block=(\d+)\))?", name).groups()
    where = {
        role: placement
        for roles, placement in re.findall(r"(\w+(?: and \w+)?) in ([\w+]+)", places)
        for role in roles.split(" and ")
    }
    meant = variant, where["build"], where["probe"]
    return [c for c in cases if method(c) == meant and block in (None, str(c["block"]))]


def best(cases):
    return min(case["median_ms"] for case in cases)


def standings(cases, rows):
    """For ever less input on the GPU: the leaders, and the cases of the other methods."""
    left = [case for case in cases if case["rows"] == rows]
    while left:
        leaders = [case for case in left if case["median_ms"] == best(left)]
        others = [case for case in left if method(case) not in map(method, leaders)]
        yield leaders, others
        left = [case for case in left if share(case) < min(map(share, leaders))]


def ends(text):
    numbers = [float(number.replace(",", "")) for number in re.findall(r"[\d,.]+", text)]
    return numbers[0], numbers[-1]


def names_exactly(lines, meant, cases):
    """A cell names three methods at most, and counts the rest."""
    names = [line for line in lines if " with " in line]
    more = sum(int(line.split()[1]) for line in lines if line.endswith(" more"))
    are_meant = all(any(case in meant for case in named(name, cases)) for name in names)
    return are_meant and len(names) + more == len(set(map(method, meant)))


def check_row(row, contests, cases):
    leaders = [case for some, _ in contests for case in some]
    assert names_exactly(row["Winner"], leaders, cases)
    assert ("tied, within noise" in row["Winner"]) == (len(set(map(method, leaders))) > 1)
    shares = [SHARES[text] for text in row.get("Input on GPU", ["all"])[0].split(" to ")]
    assert (shares[0], shares[-1]) == (min(map(share, leaders)), max(map(share, leaders)))
    rates = [2**12 / case["median_ms"] for case in leaders]
    assert ends(row["Throughput (GB/s)"][0]) == (min(rates), max(rates))
    if not row["Lead"]:
        assert not any(others for _, others in contests)
        return
    leads = [best(others) / best(some) for some, others in contests]
    assert ends(row["Lead"][0]) == (min(leads), max(leads))
    seconds = [c for _, others in contests for c in others if c["median_ms"] == best(others)]
    names = [line for line in row["Runner-up"] if " with " in line]
    assert names
    assert all(any(case in seconds for case in named(name, cases)) for name in names)


def workloads(text):
    if text == f"all {len(ROWS)}":
        return list(ROWS)
    stretches = (ends(part.replace(", ", " ")) for part in text.split("; "))
    return [rows for low, high in stretches for rows in ROWS if low <= rows <= high]


def check_spread(cases, rows, factor, slowest):
    own = [case for case in cases if case["rows"] == int(rows)]
    worst = max(case["median_ms"] for case in own)
    assert ends(factor)[0] == worst / best(own)
    assert worst in [case["median_ms"] for case in named(slowest, own)]


def check_flip(cases, before, after, winner, loser):
    def lead(rows):
        own = [case for case in cases if case["rows"] == int(rows)]
        rivals = (method(named(name, own)[0]) for name in (winner, loser))
        first, second = (best([c for c in own if method(c) == rival]) for rival in rivals)
        return second / first

    assert lead(before) < 1 < lead(after)


def check_tuning(cases, factor):
    pairs = [
        (a, b) for a in cases for b in cases if (method(a), a["rows"]) == (method(b), b["rows"])
    ]
    assert ends(factor)[0] == max(a["median_ms"] / b["median_ms"] for a, b in pairs)


CLAIMS = {
    r"At rows=(\d), the fastest is (\S+) as fast as the slowest: (.*)\.": check_spread,
    r"Between rows=(\d) and (\d), (.*) overtakes (.*)\.": check_flip,
    r"Each rival is ranked at its best setting of block, which is up to (\S+) as .*": check_tuning,
}


@pytest.mark.parametrize("seed", range(60))
def test_every_claim_holds(tmp_path, seed):
    every = random_cases(seed)
    every = [case | {"status": "ok"} for case in every] if seed % 3 == 0 else every
    said = read_findings(write_results(tmp_path / "run", every))
    cases = [case for case in every if case["status"] == "ok"]
    expected = {rows: list(standings(cases, rows)) for rows in ROWS}

    for row in said.rows:
        contests = [
            contest
            for rows in workloads(row["Workload"][0])
            for contest in (expected[rows][:1] if row["overall"] else expected[rows][1:])
            if names_exactly(row["Winner"], contest[0], cases)
        ]
        assert len(contests) == len(workloads(row["Workload"][0]))
        check_row(row, contests, cases)
    contests = [contest for rows in ROWS for contest in expected[rows]]
    assert len(said.each or said.rows) == len(contests)
    for row, contest in zip(said.each, contests, strict=False):
        check_row(row, [contest], cases)

    sentences = list(said.sentences)
    assert 1 <= len(sentences) <= 3
    if failures := len(every) - len(cases):
        assert sentences.pop().endswith(f" without a result ({failures} fault).")
    for sentence in sentences:
        ((check, match),) = [(c, m) for p, c in CLAIMS.items() if (m := re.fullmatch(p, sentence))]
        check(cases, *match.groups())
