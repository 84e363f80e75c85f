"""A measure along a number, with a line for each series."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.measures import Estimate
from opsweep.analysis.values import group
from opsweep.figures.axes import Frame, draw_ceilings, label, set_value_axis
from opsweep.figures.layout import Panel, numbers_of
from opsweep.figures.palette import GREY, Look, Palette
from opsweep.figures.ticks import set_numbers

FAILED_MARKER, UNSUPPORTED_MARKER = "x", "1"
_MISSING = Estimate(math.nan, math.nan, math.nan)
_MOST_MARKERS = 40
_MOST_STACKED_MARKS = 3


def _points(cases: list[Case], name: str) -> dict[float, Case]:
    numbered = {x: case for case in cases if isinstance(x := case.get(name), int | float)}
    return dict(sorted(numbered.items()))


def size_of_l2(panel: Panel) -> float | None:
    """The x at which the swept input is as large as the GPU's L2 cache, if all series agree."""
    name = panel.x[0]
    cases = [case for case in panel.cases if case.status == "ok" and not case.runs_on_cpu]
    caches = {(case.run.machine.get("gpu") or {}).get("l2_bytes") for case in cases}
    if not wording.is_size(name) or len(caches) != 1 or not (cache := caches.pop()):
        return None
    if name.endswith("bytes"):
        return float(cache)
    slopes = set()
    for members in group(cases, lambda case: case.values(panel.series)).values():
        sizes = [
            (x, case.cells.get("input_bytes", 0) / case.cells.get("reuse", 1))
            for x, case in _points(members, name).items()
        ]
        slopes |= {float(f"{(b[1] - a[1]) / (b[0] - a[0]):.3g}") for a, b in pairwise(sizes)}
    return cache / slope if len(slopes) == 1 and (slope := slopes.pop()) > 0 else None


def _is_geometric(xs: Sequence[float]) -> bool:
    """Whether the values lie more evenly on a logarithmic axis."""
    positive = [x for x in xs if x > 0]
    if len(positive) < 2 or min(xs) < 0:
        return False

    def widest_gap(places: Sequence[float]) -> float:
        return max(b - a for a, b in pairwise(places)) / (places[-1] - places[0])

    is_even = widest_gap([math.log(x) for x in positive]) < widest_gap(positive)
    ratio = positive[-1] / positive[0]
    return ratio > 100 or (is_even and ratio >= 4 and len(positive) == len(xs))


def _set_x_axis(axes: Axes, panel: Panel, frame: Frame) -> None:
    name = panel.x[0]
    xs = numbers_of(panel.cases, name)
    if frame.x_scale == "log" or (frame.x_scale is None and _is_geometric(xs)):
        if xs[0] > 0:
            axes.set_xscale("log", base=2)
        else:
            axes.set_xscale("symlog", base=2, linthresh=min(abs(x) for x in xs if x), linscale=1)
    axes.update_datalim([(xs[0], frame.scale.high), (xs[-1], frame.scale.high)])
    axes.autoscale_view(scaley=False)
    set_numbers(axes, panel.naming, name, xs, frame.characters)


def _x_label(panel: Panel) -> str:
    naming, cases = panel.naming, list(_points(panel.cases, panel.x[0]).values())
    parts = [naming.name(panel.x[0])]
    for name in panel.x[1:]:
        if all(case.get(name) == case.get(panel.x[0]) for case in cases):
            parts.append(f"= {naming.name(name)}")
        else:
            ends = naming.values(name, (cases[0].get(name), cases[-1].get(name)))
            parts.append(f"({naming.name(name)} {wording.span(ends.values())})")
    return " ".join(parts)


def _draw_series(axes: Axes, panel: Panel, points: dict[float, Case], look: Look) -> None:
    estimates = {x: panel.measure.of(case) or _MISSING for x, case in points.items()}
    values, lows, highs = zip(*estimates.values(), strict=True)
    xs = list(points)
    if len(xs) > _MOST_MARKERS:
        axes.fill_between(xs, lows, highs, color=look.colour, alpha=0.25, linewidth=0)
    else:
        axes.vlines(xs, lows, highs, color=look.colour, linewidth=0.7)
    every = math.ceil(len(xs) / _MOST_MARKERS)
    marks: dict[str, Any] = {"marker": look.marker, "ms": look.marker_size, "markevery": every}
    axes.plot(xs, values, label=points[xs[0]].name(panel.series), **look.stroke, **marks)
    if doubted := [x for x in xs if points[x].is_unverified]:
        heights = [estimates[x].value for x in doubted]
        axes.plot(doubted, heights, color=look.colour, linestyle="", mfc="white", **marks)


def _draw_level(axes: Axes, panel: Panel, case: Case, look: Look) -> None:
    """A series that x does not apply to."""
    if estimate := panel.measure.of(case):
        face = "white" if case.is_unverified else look.colour
        axes.axhline(estimate.value, marker=look.marker, markerfacecolor=face, **look.stroke)
        axes.axhspan(estimate.low, estimate.high, color=look.colour, alpha=0.15, linewidth=0)


def draw_lines(axes: Axes, panel: Panel, palette: Palette, frame: Frame) -> None:
    set_value_axis(axes, panel, "y", frame.scale)
    rows_of_marks = 0
    for cases in group(panel.cases, lambda case: case.values(panel.series)).values():
        look, points = palette.look(panel, cases[0]), _points(cases, panel.x[0])
        if not points:
            _draw_level(axes, panel, cases[0], look)
            continue
        _draw_series(axes, panel, points, look)
        missing = {x: case.has_failed for x, case in points.items() if case.status != "ok"}
        lift = 0.03 + 0.04 * (rows_of_marks % _MOST_STACKED_MARKS)
        floor = axes.get_xaxis_transform()
        for has_failed, xs in group(missing, missing.__getitem__).items():
            marker = FAILED_MARKER if has_failed else UNSUPPORTED_MARKER
            axes.plot(
                xs, [lift] * len(xs), marker, color=look.colour, transform=floor, markersize=5
            )
        rows_of_marks += bool(missing)
    _set_x_axis(axes, panel, frame)
    axes.set(xlabel=label(_x_label(panel), frame.characters), ylabel=label(panel.measure.label, 34))
    if frame.shows_limits:
        draw_ceilings(axes, panel, "y", frame.scale)
        low, high = axes.get_xlim()
        if (cache := size_of_l2(panel)) and low < cache < high:
            axes.axvline(cache, color=GREY, linewidth=0.7, linestyle=":", zorder=1)
            top = axes.get_xaxis_transform()
            axes.text(
                cache, 1, "L2", transform=top, ha="center", va="bottom", color=GREY, size="x-small"
            )
