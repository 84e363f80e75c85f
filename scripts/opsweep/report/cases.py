"""The rows of a summary as plain values, and the measures that can be drawn from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from opsweep.results import setting_names

Value = int | float | str
_PLACEMENT_PREFIX = "placement."


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Case:
    """`settings` and `placements` hold only what applies; `cells` is the whole row."""

    benchmark: str
    operator: str
    variant: str
    status: str
    message: str
    settings: dict[str, Value]
    placements: dict[str, str]
    cells: dict[str, Any]

    @property
    def runs_on_cpu(self) -> bool:
        return self.variant.startswith("cpu")

    def time_ms(self) -> Estimate | None:
        median = self.cells.get("median_ms")
        if self.status != "ok" or median is None:
            return None
        low, high = self.cells.get("ci_low_ms") or median, self.cells.get("ci_high_ms") or median
        return Estimate(median, min(low, median), max(high, median))

    def time_us(self) -> Estimate | None:
        time = self.time_ms()
        return Estimate(*(1000 * bound for bound in time)) if time else None

    def throughput(self) -> Estimate | None:
        time, rate = self.time_ms(), self.cells.get("gb_per_s")
        if not (time and time.value and rate):
            return None
        return Estimate(rate, rate * (time.value / time.high), rate * (time.value / time.low))


class Measure(NamedTuple):
    label: str
    of: Callable[[Case], Estimate | None]


THROUGHPUT = Measure("Throughput (GB/s)", Case.throughput)
MILLISECONDS = Measure("Time (ms)", Case.time_ms)
MICROSECONDS = Measure("Time (µs)", Case.time_us)


def best_measure(cases: list[Case]) -> Measure:
    """Throughput, or time for cases that read no bytes."""
    if any(case.throughput() for case in cases):
        return THROUGHPUT
    is_long = any(time.value >= 1 for case in cases if (time := case.time_ms()))
    return MILLISECONDS if is_long else MICROSECONDS


def read_cases(summary: pd.DataFrame) -> list[Case]:
    names = setting_names(summary)
    cases = []
    for record in summary.to_dict("records"):
        cells = {str(name): value for name, value in record.items() if not pd.isna(value)}
        settings = {name: cells[name] for name in names if name in cells}
        roles = [name for name in settings if name.startswith(_PLACEMENT_PREFIX)]
        placements = {name.removeprefix(_PLACEMENT_PREFIX): settings.pop(name) for name in roles}
        operator = cells.get("operator", "")
        cases.append(
            Case(
                benchmark=cells.get("benchmark", operator),
                operator=operator,
                variant=cells.get("variant", ""),
                status=cells.get("status", ""),
                message=cells.get("message", ""),
                settings=settings,
                placements=placements,
                cells=cells,
            )
        )
    return cases
