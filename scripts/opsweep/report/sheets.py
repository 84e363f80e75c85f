"""Chooses a benchmark's figures from the settings that vary."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.dimensions import dimensions_of, distinct, needed_beside
from opsweep.analysis.values import group
from opsweep.figures.layout import Panel, Request, arrange
from opsweep.figures.phases import phase_shares
from opsweep.figures.sheet import Sheet

# In bare panels. Drawing takes most of the time, and a long table leaves it less.
_BUDGET = 44
_BUDGET_BESIDE_A_LONG_TABLE = 28
_LONG_TABLE = 5000
_SERIES_AS_COSTLY_AS_A_PANEL = 12
_MOST_PANELS_IN_A_FIGURE = 9
_MOST_HEAT_MAPS = 4
_MOST_SERIES = 24
_MOST_BARS = 40
_MOST_PHASE_BARS = 12
_FEWEST_HEAT_VALUES = 3
PAGE_INCHES = 11
_FONT_SIZE = 9


class Figure(NamedTuple):
    sheet: Sheet
    caption: str

    @property
    def cost(self) -> float:
        series = (
            len(distinct(p.cases, p.series)) if p.kind in ("lines", "heat") else len(p.cases) / 2
            for p in self.sheet.panels
        )
        return len(self.sheet.panels) + sum(series) / _SERIES_AS_COSTLY_AS_A_PANEL


def _figure(panels: list[Panel], caption: str) -> Figure:
    shown = panels[: _MOST_HEAT_MAPS if panels[0].kind == "heat" else _MOST_PANELS_IN_A_FIGURE]
    columns = min(len(shown), 2 if len(shown) == 4 or shown[0].kind != "lines" else 3)
    width = PAGE_INCHES / (2 if columns == 1 else 1)
    if len(shown) < len(panels):
        caption += f" The first {len(shown)} of {len(panels):,} panels."
    return Figure(Sheet(shown, width, columns, font_size=_FONT_SIZE), caption)


def _trimmed(panel: Panel) -> Panel:
    """Keeps the best series, or bars, of a panel that would be too full to read."""
    names, most = (
        (panel.series, _MOST_SERIES)
        if panel.kind == "lines"
        else (panel.x + panel.series, _MOST_BARS)
    )
    parts = list(group(panel.cases, lambda case: case.values(names)).values())
    if len(parts) <= most:
        return panel

    def cost(cases: list[Case]) -> float:
        costs = (e.value * panel.measure.power for case in cases if (e := panel.measure.of(case)))
        return min(costs, default=math.inf)

    kept = {case for cases in sorted(parts, key=cost)[:most] for case in cases}
    facet = ", ".join(filter(None, (panel.facet, f"the best {most} of {len(parts):,}")))
    return replace(panel, cases=[case for case in panel.cases if case in kept], facet=facet)


def _heat_map(cases: list[Case], lines: list[Panel]) -> Iterator[Figure]:
    """For a second setting, which lines can show only as many panels or series."""
    x = lines[0].x
    cases = [case for case in cases if isinstance(case.get(x[0]), int | float)]
    dimensions = dimensions_of(cases)
    counts = {
        n: len(distinct(cases, [n])) for n in dimensions.workload + dimensions.knobs if n not in x
    }
    second = max(counts, key=counts.__getitem__, default="")
    if counts.get(second, 0) >= _FEWEST_HEAT_VALUES and needed_beside(cases, x, [second]):
        panels = arrange(cases, Request("heat", x[:1], [second]))
        panels = [p for p in panels if p.is_measured and len(distinct(p.cases, p.series)) > 1]
        if panels:
            yield _figure(panels, f"{panels[0].measure.name} by {x[0]} and {second}.")


def _phases(panels: list[Panel]) -> Iterator[Figure]:
    """Of the first panel; of its last x if the whole would be too long."""
    panel = panels[0]
    cases = [case for case in panel.cases if case.status == "ok"]
    facet, x = [panel.facet], panel.x
    if len(cases) > _MOST_PHASE_BARS and x and panel.series:
        last = distinct(cases, x)[-1]
        cases = [case for case in cases if case.values(x) == last]
        facet, x = [*facet, panel.naming.settings(x, last)], []
    cases = cases[-2 * _MOST_PHASE_BARS :]
    if any(len(phase_shares(case)) > 1 for case in cases):
        shown = replace(
            panel, kind="phases", cases=cases, x=x, facet=", ".join(filter(None, facet))
        )
        yield _figure([shown], "Phases of the median repetition, with the median time.")


def _figures(cases: list[Case]) -> Iterator[Figure]:
    panels = [panel for panel in arrange(cases, Request()) if panel.is_measured]
    if not panels:
        return
    panels = [replace(p, kind="hbars") if p.kind == "bars" else p for p in panels]
    shown = [*map(_trimmed, panels[:_MOST_PANELS_IN_A_FIGURE]), *panels[_MOST_PANELS_IN_A_FIGURE:]]
    first = shown[0]
    by = wording.listed(first.x + first.series)
    yield _figure(shown, f"{first.measure.name} by {by}." if by else f"{first.measure.name}.")
    if first.kind == "lines":
        yield from _heat_map(cases, panels)
    yield from _phases(shown)


def choose_figures(benchmarks: list[list[Case]]) -> tuple[list[list[Figure]], bool]:
    """Each benchmark's figures, and whether there were more than the budget allows.

    Every benchmark gets its first figure before any gets a second.
    """
    budget = _BUDGET if sum(map(len, benchmarks)) < _LONG_TABLE else _BUDGET_BESIDE_A_LONG_TABLE
    wanted = [list(_figures(cases)) for cases in benchmarks[:budget]]
    chosen: list[list[Figure]] = [[] for _ in benchmarks]
    room, left_out = float(budget), len(benchmarks) > len(wanted)
    for one_of_each in zip_longest(*wanted):
        for figures, figure in zip(chosen, one_of_each, strict=False):
            if figure and figure.cost <= room:
                figures.append(figure)
                room -= figure.cost
            elif figure:
                left_out = True
    return chosen, left_out
