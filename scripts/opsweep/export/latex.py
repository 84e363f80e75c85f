"""A `tabular` for each benchmark: workloads down the side, and their contenders across."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark
from opsweep.analysis.dimensions import Dimensions, dimensions_of, distinct, needed_beside, split
from opsweep.analysis.measures import Measure, best_measure
from opsweep.analysis.ranking import fastest_first, rank, workloads_of
from opsweep.analysis.selection import column_named
from opsweep.analysis.speed_up import SpeedUp
from opsweep.analysis.values import group
from opsweep.analysis.view import view_of
from opsweep.errors import tell
from opsweep.export.tabular import STYLES, Cell, Tabular
from opsweep.options import NAMED_WIDTHS, POINTS_PER_INCH

_tell = partial(tell, "export")
_MOST_COLUMNS = 8
_NOTE = (
    "% Needs \\usepackage{booktabs}. Cells are medians, with their 95% intervals.\n"
    "% Bold is the fastest for its workload and placement, and whatever is within noise of it.\n"
)


def _best(cases: list[Case], dimensions: Dimensions, measure: Measure) -> set[Case]:
    """The leaders within each placement, wherever some rival is clearly behind them."""

    def placement(case: Case) -> object:
        placed = ((n, v) for n, v in case.placing.roles.items() if v != "device")
        return case.runs_on_cpu, frozenset(placed)

    timed = (measure.base or best_measure(cases)) if isinstance(measure, SpeedUp) else measure
    rankings = (
        rank(workload, fastest_first(rivals, timed), timed)
        for workload, members in workloads_of(cases, dimensions).items()
        for rivals in group(members, placement).values()
    )
    return {case for r in rankings if timed.power and r.runner_up for case in r.leaders}


def _cell(case: Case | None, measure: Measure, best: set[Case]) -> Cell:
    estimate = measure.of(case) if case else None
    if not (case and estimate):
        return Cell(case.status, is_italic=True) if case and case.status != "ok" else Cell("")
    text, interval = wording.measured(estimate.value), ""
    if measure.power and estimate.high > estimate.low:
        arm = max(estimate.high - estimate.value, estimate.value - estimate.low)
        decimals = len(text.partition(".")[2])
        interval = f"{max(arm, 10**-decimals):,.{decimals}f}"
    return Cell(text, interval, is_bold=case in best, has_dagger=case.is_unverified)


def _layouts(cases: list[Case], measure: Measure, chosen: list[str]) -> Iterator[Tabular]:
    """With ever fewer columns, unless the user has chosen them."""
    dimensions, naming = dimensions_of(cases), cases[0].naming
    best = _best(cases, dimensions, measure)
    methods = dimensions.methods
    usual = [s for s in (methods, methods[-1:], methods[:1]) if set(dimensions.names) - set(s)]
    usual = [series for series in usual if len(distinct(cases, series)) <= _MOST_COLUMNS]
    fixed = naming.settings(list(dimensions.fixed), tuple(dimensions.fixed.values()))
    title = f"{cases[0].title} on {naming.value('gpu', cases[0].run.processor)}"
    for series in [chosen] if chosen else [*usual, []]:
        side = [name for name in dimensions.workload if name not in series]
        side += needed_beside(cases, series + side, dimensions.contender)
        heads, rows = distinct(cases, series), []
        for key, members in split(cases, side, series, series).items():
            row = {case.values(series): case for case in members}
            labels = (
                "" if v is None else naming.value(n, v) for n, v in zip(side, key, strict=True)
            )
            rows.append([*map(Cell, labels), *(_cell(row.get(h), measure, best) for h in heads)])
        yield Tabular(
            comment=f"{cases[0].title}: {fixed}",
            titles=[title, *[measure.label] * bool(series)],
            sides=len(side),
            heads=[
                *map(naming.heading, side),
                *(naming.settings(series, head) or measure.label for head in heads),
            ],
            rows=rows,
        )


def _fitted(layouts: list[Tabular], inches: float) -> str:
    """The first layout that fits in some style; or else the narrowest, with a complaint."""
    room = inches * POINTS_PER_INCH
    tables = [replace(layout, style=style) for layout in layouts for style in STYLES]
    if fitting := next((table for table in tables if table.width <= room), None):
        return fitting.text(room)
    table = min(tables, key=lambda table: table.width)
    complaint = (
        f"{table.titles[0]} needs about {table.width / POINTS_PER_INCH:.1f} in, and does "
        f"not fit in {inches:.2f}; use --width page with table*, or --where, --series or --rename"
    )
    _tell(complaint)
    return f"% Too wide: {wording.plain(wording.printable(complaint))}\n{table.text(table.width)}"


def latex_tables(everything: list[Case], arguments: argparse.Namespace) -> str:
    cases, measure = view_of(everything, arguments, _tell)
    series = [column_named(name, cases) for name in arguments.series or ()]
    inches = arguments.width or NAMED_WIDTHS["column"]
    tables = [
        _fitted(list(_layouts(members, measure or best_measure(members), series)), inches)
        for of_run in group(cases, lambda case: case.run).values()
        for members in by_benchmark(of_run)
    ]
    return _NOTE + "\n\n\\medskip\n".join(tables) + "\n"
