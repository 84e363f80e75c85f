"""Ranks the ways of doing each workload, and finds where their order changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from opsweep.analysis.cases import Case, Value
from opsweep.analysis.difference import time_ratio
from opsweep.analysis.dimensions import Dimensions, Key, split
from opsweep.analysis.measures import Measure

_MOST_RIVALS_FOLLOWED = 6


@dataclass(frozen=True)
class Ranking:
    """One workload's measured cases, fastest first. `leaders` are within noise of the first."""

    workload: Key
    cases: list[Case]
    leaders: list[Case]
    measure: Measure

    @property
    def runner_up(self) -> Case | None:
        return next((case for case in self.cases if case not in self.leaders), None)

    def lead_over(self, case: Case) -> float:
        ratio = time_ratio(case, self.cases[0], self.measure)
        return ratio.value if ratio else 1


class Flip(NamedTuple):
    """Along the workload setting `axis`, `winner` is behind at `before` and ahead at `after`."""

    winner: Case
    loser: Case
    axis: str
    before: Value | None
    after: Value | None
    workload: Key


def _is_slower(case: Case, other: Case, measure: Measure) -> bool:
    ratio = time_ratio(case, other, measure)
    return ratio is not None and ratio.verdict == "slower"


def rank(workload: Key, cases: list[Case], measure: Measure) -> Ranking:
    costs = {case: e.value * measure.power for case in cases if (e := measure.of(case))}
    order = sorted(costs, key=costs.__getitem__)
    leaders = order[:1] + [case for case in order[1:] if not _is_slower(case, order[0], measure)]
    return Ranking(workload, order, leaders, measure)


def rankings(cases: list[Case], dimensions: Dimensions, measure: Measure) -> list[Ranking]:
    """For the cases of one benchmark in one run."""
    workloads = split(cases, dimensions.workload, dimensions.methods, dimensions.contender)
    every = (rank(workload, members, measure) for workload, members in workloads.items())
    return [ranking for ranking in every if ranking.cases]


def _flips_along(line: list[Ranking], contender: list[str], axis: str, at: int) -> Iterator[Flip]:
    best_place: dict[Key, int] = {}
    for ranking in line:
        for place, case in enumerate(ranking.cases):
            key = case.values(contender)
            best_place[key] = min(place, best_place.get(key, place))
    rivals = sorted(best_place, key=best_place.__getitem__)[:_MOST_RIVALS_FOLLOWED]
    steps = [(ranking, {c.values(contender): c for c in ranking.cases}) for ranking in line]
    for pair in combinations(rivals, 2):
        ahead, since = None, None
        for ranking, cases in steps:
            for winner, loser in (pair, pair[::-1]) if all(key in cases for key in pair) else ():
                if _is_slower(cases[loser], cases[winner], ranking.measure):
                    now = ranking.workload[at]
                    if ahead == loser:
                        yield Flip(cases[winner], cases[loser], axis, since, now, ranking.workload)
                    ahead, since = winner, now


def flips(ranked: list[Ranking], workload: list[str], contender: list[str]) -> list[Flip]:
    """Only where each order is beyond noise. The axis with the most values comes first."""
    found: list[Flip] = []
    lengths = [len(set(values)) for values in zip(*(r.workload for r in ranked), strict=True)]
    for at in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        lines: dict[Key, list[Ranking]] = {}
        for ranking in ranked:
            lines.setdefault(ranking.workload[:at] + ranking.workload[at + 1 :], []).append(ranking)
        for line in lines.values():
            found += _flips_along(line, contender, workload[at], at)
        if found:
            break
    return found
