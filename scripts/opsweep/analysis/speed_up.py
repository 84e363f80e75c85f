"""How many times as fast each case is as its counterpart among the cases of a baseline."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.difference import time_ratio
from opsweep.analysis.dimensions import dimensions_of
from opsweep.analysis.measures import Estimate, Measure, time_measure
from opsweep.analysis.pairs import across_values, with_roles
from opsweep.analysis.values import group
from opsweep.errors import InputError


@dataclass(frozen=True)
class SpeedUp(Measure):
    """`base` is the time or the rate that is compared, and is by default each case's own."""

    base: Measure | None = None
    baselines: Mapping[Case, Case] = field(default_factory=dict, compare=False)

    def of(self, case: Case) -> Estimate | None:
        if not (baseline := self.baselines.get(case)):
            return None
        if not (ratio := time_ratio(baseline, case, self.base or time_measure([case]))):
            return None
        # Too few repetitions give no interval, and a baseline is exactly as fast as itself.
        if baseline is case or math.isinf(ratio.high):
            return Estimate(ratio.value, ratio.value, ratio.value)
        return Estimate(ratio.value, ratio.low, ratio.high)


def _counterparts(
    cases: list[Case], baselines: list[Case], columns: list[str]
) -> dict[Case, list[Case]]:
    """A run is set against itself, unless the baseline is another run."""
    ignored = with_roles(columns, baselines + cases)
    runs = [] if {"run", "gpu"} & set(columns) else ["run"]
    candidates = group(baselines, lambda case: case.values(runs))
    found: dict[Case, list[Case]] = {case: [case] for case in baselines}
    others = [case for case in cases if case not in found]
    for some in group(others, lambda case: case.values(["run", "variant", *columns])).values():
        for baseline, case in across_values(
            candidates.get(some[0].values(runs), []), some, ignored
        ):
            found.setdefault(case, []).append(baseline)
    kept = set(cases)
    # Where --where has chosen among a case's baselines, that choice holds.
    return {c: [b for b in found[c] if b in kept] or found[c] for c in cases if c in found}


def _why_several(baselines: list[Case]) -> str:
    names = wording.listed(dimensions_of(baselines).names)
    return f"several baselines, which differ in {names}; add a test of that to --baseline"


def speed_up_over(
    candidates: list[Case],
    columns: list[str],
    base: Measure | None,
    cases: list[Case],
    tell: Callable[[str], None],
) -> SpeedUp:
    """`candidates` are the cases that --baseline has picked by `columns`."""
    if base and not base.power:
        raise InputError(f"--baseline needs a --y that is a time or a rate, not {base.column}")
    found = _counterparts(cases, candidates, columns)
    baselines = {case: some[0] for case, some in found.items() if len(some) == 1}
    causes = group((case for case in cases if case not in baselines), found.__contains__)
    notes = [
        f"{wording.counted(len(some), 'case')} with "
        + (_why_several(found[some[0]]) if has_several else "no baseline of the same workload")
        for has_several, some in causes.items()
    ]
    if all(case is baseline for case, baseline in baselines.items()):
        cause = "; ".join(notes) or "every case is a baseline"
        raise InputError(f"--baseline leaves nothing to compare: {cause}")
    for note in notes:
        tell(f"left out: {note}")
    return SpeedUp("speed-up", "Speed-up", wording.TIMES, -1, base=base, baselines=baselines)
