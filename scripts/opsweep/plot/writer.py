"""Turns the options of `plot` into a figure, or says why they give none."""

import argparse
import re
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

from matplotlib.colors import is_color_like

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark, read_runs, statuses
from opsweep.analysis.measures import Measure, PhaseTime
from opsweep.analysis.selection import column_named
from opsweep.analysis.speed_up import SpeedUp
from opsweep.analysis.values import group
from opsweep.analysis.view import view_of
from opsweep.errors import InputError, quoted, tell
from opsweep.figures.axes import Limits
from opsweep.figures.layout import ANY_SIZE, Panel, Request, arrange, is_continuous
from opsweep.figures.palette import ChosenColours
from opsweep.figures.script import Script
from opsweep.figures.sheet import LABELS_DO_NOT_FIT, Image, Sheet, render
from opsweep.files import write_file
from opsweep.options import NAMED_WIDTHS

_MOST_PANELS = 24
_MOST_SERIES = 40
_MOST_BARS = 150
_NARROW = "choose fewer cases with --where"
_PANEL_INCHES = 2.2
_tell = partial(tell, "plot")


def _colours(items: list[str]) -> ChosenColours:
    in_turn, named = [], {}
    for item in items:
        name, _, colour = (part.strip() for part in item.rpartition("="))
        # A shell takes a word that starts with # for a comment, so the # may be left out.
        colour = "#" * bool(re.fullmatch("[0-9a-fA-F]{6}", colour)) + colour
        if not is_color_like(colour):
            raise InputError(f"--colors: {quoted(colour)} is not a colour such as red or 0072B2")
        if name:
            named[name] = colour
        else:
            in_turn.append(colour)
    return ChosenColours(in_turn, named)


def _request(arguments: argparse.Namespace, cases: list[Case], measure: Measure | None) -> Request:
    x = [column_named(name, cases, [ANY_SIZE] * (len(arguments.x) == 1)) for name in arguments.x]
    series = [column_named(name, cases) for name in arguments.series]
    facet = [column_named(name, cases) for name in arguments.facet]
    names = x + series + facet
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{twice[0]} is named twice among --x, --series and --facet")
    if arguments.kind == "phases" and isinstance(measure, PhaseTime | SpeedUp):
        raise InputError("--kind phases shows every phase of a case; use --kind bars for this")
    return Request(arguments.kind, x, series, facet, measure)


def _with_x(cases: list[Case], x: list[str]) -> list[Case]:
    """Leaves out the benchmarks that have no such column, and says so."""
    kept = []
    for members in by_benchmark(cases):
        if x in ([], [ANY_SIZE]) or any(name in case.cells for case in members for name in x):
            kept += members
        else:
            _tell(f"{members[0].title} is left out, since it has no {wording.listed(x)}")
    return kept


def _check(panel: Panel) -> None:
    if panel.kind == "lines" and not is_continuous(panel.cases, panel.x, panel.series):
        raise InputError("lines need an --x of two or more numbers; use --kind bars")
    if panel.kind == "heat" and not (panel.x and panel.series):
        raise InputError("a heat map needs two things that vary, as --x and --series")
    series = len({case.values(panel.series) for case in panel.cases})
    if panel.kind != "heat" and series > _MOST_SERIES:
        raise InputError(f"{series:,} series are over the limit of {_MOST_SERIES}; {_NARROW}")
    if panel.kind not in ("lines", "heat") and len(panel.cases) > _MOST_BARS:
        raise InputError(f"{len(panel.cases):,} bars are over the limit of {_MOST_BARS}; {_NARROW}")


def _panels(cases: list[Case], request: Request) -> list[Panel]:
    if not any(case.status == "ok" for case in cases):
        raise InputError(f"no case was measured: {statuses(cases) or 'there are none yet'}")
    panels = arrange(_with_x(cases, request.x), request)
    if not any(panel.is_measured for panel in panels):
        raise InputError(f"none of these cases has a number in {panels[0].measure.column}")
    if len(panels) > _MOST_PANELS:
        example = ", ".join(filter(None, (panels[0].benchmark, panels[0].facet)))
        raise InputError(
            f"{len(panels):,} panels, such as '{wording.printable(example)}', are over the "
            f"limit of {_MOST_PANELS}; {_NARROW}"
        )
    for panel in panels:
        _check(panel)
    return panels


def _across(panels: list[Panel], width: float) -> int:
    is_wide = any(panel.kind in ("hbars", "phases", "heat") for panel in panels)
    most = max(int(width / (_PANEL_INCHES * (1.5 if is_wide else 1))), 1)
    rows = -(-len(panels) // most)
    return -(-len(panels) // rows)


def _sheets(arguments: argparse.Namespace, panels: list[Panel], width: float) -> list[Sheet]:
    """Benchmarks share a legend and a scale only if they are drawn alike."""
    look = Sheet(
        panels,
        width,
        columns=min(arguments.across or _across(panels, width), len(panels)),
        font_size=arguments.font_size,
        names_benchmarks=len({panel.benchmark for panel in panels}) > 1,
        x_label=arguments.xlabel,
        y_label=arguments.ylabel,
        x_scale=arguments.xscale,
        y_scale=arguments.yscale,
        shows_limits=not arguments.no_limits,
        y_limits=Limits(*arguments.ylim),
        colours=_colours(arguments.colors),
    )
    are_alike = len({(p.kind, *p.series) for p in panels}) == 1 or arguments.kind == "phases"
    if are_alike or not look.names_benchmarks:
        return [look]
    across = arguments.across or max(int(width / NAMED_WIDTHS["column"]), 1)
    return [
        replace(look, panels=some, width=width * columns / across, columns=columns)
        for some in group(panels, lambda panel: panel.benchmark).values()
        for columns in [min(len(some), across)]
    ]


def write_plot(arguments: argparse.Namespace, path: Path) -> None:
    cases, measure = view_of(read_runs(arguments.folders)[1], arguments, _tell)
    panels = _panels(cases, _request(arguments, cases, measure))
    width = arguments.width or NAMED_WIDTHS["column" if len(panels) == 1 else "page"]
    image = Image(path.suffix[1:].lower(), width, arguments.height, arguments.title or "")
    sheets, script = _sheets(arguments, panels, width), Script() if arguments.script else None
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always", UserWarning)
        content = render(sheets, image, script)
    if unused := [name for name in sheets[0].colours.named if name not in sheets[0].colours.used]:
        raise InputError(f"--colors: no colour of this figure stands for {quoted(unused[0])}")
    write_file(path, content)
    if script:
        write_file(arguments.script, script.text(path.name))
    said = " ".join(str(complaint.message) for complaint in complaints)
    if "missing from" in said:
        _tell("the font lacks some characters of the labels, which show as boxes")
    if "collapsed" in said or LABELS_DO_NOT_FIT in said:
        _tell(f"{LABELS_DO_NOT_FIT}; give a larger --width or --height")
