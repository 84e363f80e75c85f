"""Ranks the ways of doing each workload, and finds where their order changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

from opsweep.analysis.cases import Case
from opsweep.analysis.difference import time_ratio
from opsweep.analysis.dimensions import Dimensions, split
from opsweep.analysis.measures import Measure
from opsweep.analysis.values import Key, Value, group

_MOST_RIVALS_FOLLOWED = 6


def is_slower(case: Case, other: Case, measure: Measure) -> bool:
    """Beyond noise."""
    ratio = time_ratio(case, other, measure)
    return ratio is not None and ratio.verdict == "slower"


def slowdown(case: Case, other: Case, measure: Measure) -> float:
    """How many times as long `case` takes as `other`."""
    ratio = time_ratio(case, other, measure)
    return ratio.value if ratio else 1


@dataclass(frozen=True, eq=False)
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
        return slowdown(case, self.cases[0], self.measure)


class Flip(NamedTuple):
    """Along the workload setting `axis`, the winner is behind at `before` and ahead at `after`.
    Each rival is given by its cases at those two values."""

    winner: tuple[Case, Case]
    loser: tuple[Case, Case]
    axis: str
    before: Value | None
    after: Value | None
    workload: Key


def fastest_first(cases: list[Case], measure: Measure) -> list[Case]:
    """Leaves out those that have no such measure."""
    costs = {case: e.value * measure.power for case in cases if (e := measure.of(case))}
    return sorted(costs, key=costs.__getitem__)


def rank(workload: Key, cases: list[Case], measure: Measure) -> Ranking:
    """Takes the cases fastest first."""
    leaders = cases[:1] + [case for case in cases[1:] if not is_slower(case, cases[0], measure)]
    return Ranking(workload, cases, leaders, measure)


def workloads_of(cases: list[Case], dimensions: Dimensions) -> dict[Key, list[Case]]:
    """For the cases of one benchmark in one run."""
    return split(cases, dimensions.workload, dimensions.methods, dimensions.contender)


def _flips_along(line: list[Ranking], rivals: list[str], axis: str, at: int) -> Iterator[Flip]:
    steps = [{c.values(rivals): (place, c) for place, c in enumerate(r.cases)} for r in line]
    best_place: dict[Key, int] = {}
    for step in steps:
        for key, (place, _) in step.items():
            best_place[key] = min(place, best_place.get(key, place))
    followed = sorted(best_place, key=best_place.__getitem__)[:_MOST_RIVALS_FOLLOWED]
    for one, other in combinations(followed, 2):
        meetings = [
            (step[one][0] < step[other][0], ranking, step[one][1], step[other][1])
            for ranking, step in zip(line, steps, strict=True)
            if one in step and other in step
        ]
        if len({one_leads for one_leads, *_ in meetings}) < 2:
            continue
        last = None
        for one_leads, ranking, *cases in meetings:
            winner, loser = cases if one_leads else cases[::-1]
            if not is_slower(loser, winner, ranking.measure):
                continue
            now = ranking.workload[at]
            if last and last[0] != one_leads:
                _, before, led, trailed = last
                yield Flip((trailed, winner), (led, loser), axis, before, now, ranking.workload)
            last = one_leads, now, winner, loser


def _beside(at: int, ranking: Ranking) -> Key:
    return ranking.workload[:at] + ranking.workload[at + 1 :]


def flips(ranked: list[Ranking], workload: list[str], rivals: list[str]) -> Iterator[Flip]:
    """Only where each order is beyond noise. The axis with the most values comes first."""
    lengths = [len(set(values)) for values in zip(*(r.workload for r in ranked), strict=True)]
    for at in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        for line in group(ranked, partial(_beside, at)).values():
            yield from _flips_along(line, rivals, workload[at], at) if len(line) > 1 else ()
