"""The quantities that can be drawn or tabulated, each with its interval."""

import math
from dataclasses import dataclass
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

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def of(self, case: Case) -> Estimate | None:
        cell, median = case.cells.get(self.column), case.cells.get("median_ms")
        if case.status != "ok" or not median or not isinstance(cell, int | float):
            return None
        value = cell * self.scale
        if not math.isfinite(value):
            return None
        first = value * ((case.cells.get("ci_low_ms") or median) / median) ** self.power
        last = value * ((case.cells.get("ci_high_ms") or median) / median) ** self.power
        return Estimate(value, min(first, value, last), max(first, value, last))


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


def best_measure(cases: list[Case]) -> Measure:
    """Throughput, or a time for cases that read no bytes."""
    for measure in (_LATENCY, _LAUNCH, THROUGHPUT):
        if any(measure.of(case) for case in cases):
            return measure
    is_long = any(case.cells.get("median_ms", 0) >= 1 for case in cases)
    return MILLISECONDS if is_long else MICROSECONDS
