"""Whether two cases differ by more than noise. docs/method.md explains the rule."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from opsweep.analysis.cases import Case, Placing
from opsweep.analysis.measures import MILLISECONDS, Measure, PhaseTime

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

FEWEST_ROUNDS = 3
# Of the rounds' ratios, one in so many is trimmed from each end: a neighbour spoils single turns.
_ROUNDS_PER_TRIMMED = 7
# The chance that an interval of rounds misses the true ratio. At 5%, half of all experiments with
# many equal cases would call more than one pair in twenty different.
_RISK_WITH_ROUNDS = 0.025


@cache
def _student_t(risk: float, freedom: int) -> float:
    """The two-sided quantile. With t = sqrt(freedom) / tan(a), the density is a power of sin(a)."""
    angles = np.geomspace(1e-9, math.pi / 2, 20_000)
    tail = np.cumsum(np.sin(angles) ** (freedom - 1) * np.gradient(angles))
    return math.sqrt(freedom) / math.tan(np.interp(risk * tail[-1], tail, angles))


def _freedom(rounds: int) -> int:
    """The degrees of freedom of a trimmed mean."""
    return rounds - 2 * (rounds // _ROUNDS_PER_TRIMMED) - 1


class Ratio(NamedTuple):
    """One case's time over another's. Too few repetitions leave it unbounded."""

    value: float
    low: float
    high: float
    # How many were paired. With none, the interval has the allowances.
    rounds: int = 0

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
        widening = quantile(1 - 0.05 / count) / quantile(0.975)
        if self.rounds:
            freedom = _freedom(self.rounds)
            widening = _student_t(0.1 / count, freedom) / _student_t(_RISK_WITH_ROUNDS, freedom)
        return bool(self.value * (self.low / self.value) ** max(widening, 1) > 1)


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


def ratio_of_rounds(times: Sequence[float], baseline: Sequence[float]) -> Ratio:
    """The trimmed mean of the rounds' log ratios, with Tukey and McLaughlin's interval."""
    logs = sorted(math.log(own / other) for own, other in zip(times, baseline, strict=True))
    trimmed = len(logs) // _ROUNDS_PER_TRIMMED
    kept = logs[trimmed : len(logs) - trimmed]
    winsorised = kept + trimmed * [kept[0], kept[-1]]
    mean = fmean(winsorised)
    freedom = _freedom(len(logs))
    error = math.sqrt(sum((log - mean) ** 2 for log in winsorised) / (len(kept) * freedom))
    centre, arm = fmean(kept), _student_t(_RISK_WITH_ROUNDS, freedom) * error
    return Ratio(math.exp(centre), math.exp(centre - arm), math.exp(centre + arm), len(logs))


def _paired_ratio(case: Case, baseline: Case, measure: Measure) -> Ratio | None:
    """None unless the two took turns."""
    batch = case.cells.get("detail.interleaved")
    if not (batch and measure.power and batch == baseline.cells.get("detail.interleaved")):
        return None
    sides = []
    for side in (case, baseline):
        medians = side.run.round_medians(side.cells["case"], measure.phase)
        if len(medians) < FEWEST_ROUNDS or min(medians) <= 0 or not (own := measure.of(side)):
            return None
        # A rate, or a time for each access, also depends on how much work the case does.
        is_time = isinstance(measure, PhaseTime)
        work = 1 if is_time else side.cells["median_ms"] / own.value**measure.power
        sides.append([ms / work for ms in medians])
    return ratio_of_rounds(*sides)


def time_ratio(
    case: Case, baseline: Case, measure: Measure = MILLISECONDS, noise: float | None = None
) -> Ratio | None:
    """How many times as long `case` takes, judged by a time or a rate."""
    top, bottom = measure.of(case), measure.of(baseline)
    if not (top and bottom and top.low > 0 and bottom.low > 0):
        return None
    if noise is None and (paired := _paired_ratio(case, baseline, measure)):
        return paired
    if measure.power < 0:
        top, bottom = bottom, top
    drifts = _drift(case, noise), _drift(baseline, noise)
    down = math.hypot(math.log(top.value / top.low), math.log(bottom.high / bottom.value), *drifts)
    up = math.hypot(math.log(top.high / top.value), math.log(bottom.value / bottom.low), *drifts)
    ratio = top.value / bottom.value
    return Ratio(ratio, ratio * math.exp(-down), ratio * math.exp(up))
