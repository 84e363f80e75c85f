"""The quantities that can be drawn or tabulated, each with its interval."""

import math
import statistics
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from opsweep.analysis.cases import Case


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Measure:
    """`power` is 1 for what grows with the time, -1 for a rate, and 0 for what has no interval."""

    column: str
    name: str
    unit: str = ""
    power: int = 0
    scale: float = 1
    phase: str = "total"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def of(self, case: Case) -> Estimate | None:
        cells = case.cells
        cell, median = cells.get(self.column), cells.get("median_ms")
        if case.status != "ok" or not median or cell is None or isinstance(cell, str):
            return None
        value = cell * self.scale
        if not math.isfinite(value):
            return None
        first = value * ((cells.get("ci_low_ms") or median) / median) ** self.power
        last = value * ((cells.get("ci_high_ms") or median) / median) ** self.power
        low, _, high = sorted((first, value, last))
        return Estimate(value, low, high)


@cache
def _samples_left_out(count: int) -> int:
    """At each end of the median's 95% interval, by the rule that docs/results.md gives."""
    ways = accumulate(math.comb(count, below) for below in range(count))
    return max(next(k for k, total in enumerate(ways) if 40 * total > 2**count) - 1, 0)


@dataclass(frozen=True)
class PhaseTime(Measure):
    """The summary has only the total, so a phase's median and interval come from the samples."""

    def of(self, case: Case) -> Estimate | None:
        if not (times := sorted(case.phase_times().get(self.phase, []))):
            return None
        left_out = _samples_left_out(len(times))
        return Estimate(statistics.median(times), times[left_out], times[-1 - left_out])


THROUGHPUT = Measure("gb_per_s", "Throughput", "GB/s", -1)
MILLISECONDS = Measure("median_ms", "Time", "ms", 1)
MICROSECONDS = Measure("median_ms", "Time", "µs", 1, 1000)
_LATENCY = Measure("detail.ns_per_access", "Time per access", "ns", 1)
_LAUNCH = Measure("detail.us_per_launch", "Time per launch", "µs", 1)
_KNOWN = (
    THROUGHPUT,
    MILLISECONDS,
    _LATENCY,
    _LAUNCH,
    Measure("min_ms", "Least time", "ms"),
    Measure("rows_per_s", "Throughput", "G rows/s", -1, 1e-9),
    Measure("share_of_limit", "Share of the limit", "%", -1, 100),
)


def measure_of_column(column: str) -> Measure:
    return next((m for m in _KNOWN if m.column == column), Measure(column, column))


def time_measure(cases: list[Case]) -> Measure:
    """A latency or a launch is judged by its own figure, and everything else by its time."""
    own = (m for m in (_LATENCY, _LAUNCH) for case in cases if m.column in case.cells)
    return next(own, MILLISECONDS)


def best_measure(cases: list[Case]) -> Measure:
    """Throughput, or a time for cases that read no bytes."""
    if (measure := time_measure(cases)) is not MILLISECONDS:
        return measure
    if any(THROUGHPUT.of(case) for case in cases):
        return THROUGHPUT
    is_long = any(case.cells.get("median_ms", 0) >= 1 for case in cases)
    return MILLISECONDS if is_long else MICROSECONDS
