"""Whether two cases differ by more than noise. docs/compare.md derives and measures the rule."""

import math
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

from opsweep.analysis.cases import Case, Placing
from opsweep.analysis.measures import MILLISECONDS, Measure

FEWEST_REPETITIONS = 3
SAME_WITHIN = 0.05
IN_GPU_MEMORY = ("device", "unified+resident")
_WITHOUT_THE_CPU = (*IN_GPU_MEMORY, "pinned+direct", "pinned+copy", "unified+mapped", "hybrid")

# How far the ratio of two processes' medians strays, however tight their own samples are.
_DRIFT_ON_GPU = 0.015
_DRIFT_ON_THE_LINK = 0.025
_DRIFT_WITH_THE_CPU = 0.06
_DRIFT_MS = 0.001
# A neighbour on the link or the CPUs comes and goes more slowly than repetitions follow each other.
_DRIFT_PER_SCATTER = 3


class Ratio(NamedTuple):
    """One case's time over another's. Too few repetitions leave it unbounded."""

    value: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        if self.low > 1:
            return "slower"
        if self.high < 1:
            return "faster"
        is_tight = self.high < 1 + SAME_WITHIN and self.low > 1 / (1 + SAME_WITHIN)
        return "same" if is_tight else "inconclusive"

    def is_slower_among(self, count: int) -> bool:
        """Of many equal cases a few look slower by chance, so the interval widens (Bonferroni)."""
        quantile = NormalDist().inv_cdf
        widening = max(quantile(1 - 0.05 / count) / quantile(0.975), 1)
        return bool(self.value * (self.low / self.value) ** widening > 1)


@cache
def _uses_only(placing: Placing, allowed: tuple[str, ...]) -> bool:
    return not placing.needs_cpu and set(placing.roles.values()).issubset(allowed)


def stays_on_gpu(case: Case) -> bool:
    return _uses_only(case.placing, IN_GPU_MEMORY)


def _drift(case: Case, noise: float | None) -> float:
    """One side's part of the allowance, in natural logarithms."""
    if case.cells.get("repetitions", 0) < FEWEST_REPETITIONS:
        return math.inf
    if noise is not None:
        return math.log1p(noise) / math.sqrt(2)
    is_without_cpu = _uses_only(case.placing, _WITHOUT_THE_CPU)
    elsewhere = _DRIFT_ON_THE_LINK if is_without_cpu else _DRIFT_WITH_THE_CPU
    share = _DRIFT_ON_GPU if stays_on_gpu(case) else elsewhere
    drift = math.log1p(math.hypot(share, _DRIFT_MS / case.cells["median_ms"])) / math.sqrt(2)
    if stays_on_gpu(case) or not (time := MILLISECONDS.of(case)) or time.low <= 0:
        return drift
    return max(drift, _DRIFT_PER_SCATTER * math.log(time.high / time.low) / 2)


def time_ratio(
    case: Case, baseline: Case, measure: Measure = MILLISECONDS, noise: float | None = None
) -> Ratio | None:
    """How many times as long `case` takes, judged by a time or a rate."""
    top, bottom = measure.of(case), measure.of(baseline)
    if not (top and bottom and top.low > 0 and bottom.low > 0):
        return None
    if measure.power < 0:
        top, bottom = bottom, top
    drifts = _drift(case, noise), _drift(baseline, noise)
    down = math.hypot(math.log(top.value / top.low), math.log(bottom.high / bottom.value), *drifts)
    up = math.hypot(math.log(top.high / top.value), math.log(bottom.value / bottom.low), *drifts)
    ratio = top.value / bottom.value
    return Ratio(ratio, ratio * math.exp(-down), ratio * math.exp(up))
