"""A measure over two settings, as a grid of colours."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import FuncFormatter, NullLocator

from opsweep.analysis import wording
from opsweep.analysis.dimensions import distinct
from opsweep.figures.axes import SMALL, UNVERIFIED, Frame, label, set_categories, tick
from opsweep.figures.layout import Panel, axis_label, category_label
from opsweep.figures.palette import Palette

_MOST_TICKS = 10
_MOST_LABELLED_ROWS = 14


def draw_heat(axes: Axes, panel: Panel, _: Palette, frame: Frame) -> None:
    columns = {key: place for place, key in enumerate(distinct(panel.cases, panel.x))}
    rows = {key: place for place, key in enumerate(distinct(panel.cases, panel.series))}
    scale = frame.scale
    norm = (LogNorm if scale.kind == "log" else Normalize)(scale.low, scale.high)
    has_room = frame.characters / len(columns) >= 4.5 and len(rows) <= _MOST_LABELLED_ROWS
    grid = np.full((len(rows), len(columns)), math.nan)
    marks: dict[str, list[tuple[int, int]]] = {}
    for case in panel.cases:
        column, row = columns[case.values(panel.x)], rows[case.values(panel.series)]
        if estimate := panel.measure.of(case):
            grid[row, column] = estimate.value
        if estimate and has_room:
            text = wording.measured(estimate.value) + UNVERIFIED * case.is_unverified
            colour = "black" if norm(estimate.value) > 0.55 else "white"
            axes.text(column, row, text, ha="center", va="center", color=colour, size=SMALL)
        elif case.status != "ok" or case.is_unverified:
            marker = "x" if case.has_failed else "1" if case.status != "ok" else "o"
            marks.setdefault(marker, []).append((column, row))
    image = axes.imshow(grid, "viridis", norm, aspect="auto", interpolation="none", origin="lower")
    for marker, cells in marks.items():
        axes.plot(*zip(*cells, strict=True), marker, color="black", markerfacecolor="white")

    across = list(columns)[:: math.ceil(len(columns) / _MOST_TICKS)]
    down = list(rows)[:: math.ceil(len(rows) / _MOST_LABELLED_ROWS)]
    names = [category_label(panel.x, key) for key in across]
    set_categories(axes, [columns[key] for key in across], names, frame.characters)
    axes.set_yticks(
        [rows[k] for k in down], [label(category_label(panel.series, k), 26) for k in down]
    )
    axes.set_xlabel(label(axis_label(panel.cases, panel.x), frame.characters))
    axes.set_ylabel(label(axis_label(panel.cases, panel.series), 30))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    bar = axes.figure.colorbar(image, label=label(panel.measure.label, 34), pad=0.02, aspect=25)
    bar.ax.yaxis.set_major_formatter(FuncFormatter(tick))
    bar.ax.yaxis.set_minor_locator(NullLocator())
    bar.ax.spines[:].set_visible(False)
