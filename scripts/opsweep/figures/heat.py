"""A measure over two settings, as a grid of colours."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from opsweep.analysis import wording
from opsweep.figures.axes import SMALL, UNVERIFIED, Frame, label
from opsweep.figures.layout import Panel, axis_label, category_labels
from opsweep.figures.palette import Palette
from opsweep.figures.ticks import set_categories

_CELLS: dict[str, Any] = {"aspect": "auto", "interpolation": "none", "origin": "lower"}
_MOST_TICKS = 10
_MOST_LABELLED_ROWS = 14


def draw_heat(axes: Axes, panel: Panel, _: Palette, frame: Frame) -> None:
    x_names, y_names = category_labels(panel, panel.x), category_labels(panel, panel.series)
    columns = {key: place for place, key in enumerate(x_names)}
    rows = {key: place for place, key in enumerate(y_names)}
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
    image = axes.imshow(grid, "viridis", scale.kind, vmin=scale.low, vmax=scale.high, **_CELLS)
    for marker, cells in marks.items():
        axes.plot(*zip(*cells, strict=True), marker, color="black", markerfacecolor="white")

    across = list(columns)[:: math.ceil(len(columns) / _MOST_TICKS)]
    down = list(rows)[:: math.ceil(len(rows) / _MOST_LABELLED_ROWS)]
    set_categories(
        axes, [columns[k] for k in across], [x_names[k] for k in across], frame.characters
    )
    axes.set_yticks([rows[key] for key in down], [label(y_names[key], 26) for key in down])
    axes.set_xlabel(label(axis_label(panel, panel.x), frame.characters))
    axes.set_ylabel(label(axis_label(panel, panel.series), 30))
    axes.set_frame_on(False)
    axes.tick_params(length=0)
    bar = axes.figure.colorbar(image, label=label(panel.measure.label, 34), pad=0.02, aspect=25)
    bar.ax.yaxis.set_major_formatter(scale.tick_format)
    bar.ax.yaxis.set_ticks([], minor=True)
    bar.ax.set_frame_on(False)
