"""Time against GPU memory: the advice, beside the two plain choices."""

from pathlib import Path
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, NullLocator

from opsweep.analysis import wording
from opsweep.figures.palette import PLACEMENT_COLOURS
from opsweep.figures.sheet import STYLE, UNDATED
from opsweep.figures.ticks import thin_out
from opsweep.files import replacing
from opsweep.options import NAMED_WIDTHS

# A column of advice.csv, its name, the placement whose colour it takes, and its marks.
_SERIES = (
    ("copying_ms", "all copied", "pinned+copy", "s-"),
    ("in_place_ms", "all read in place", "pinned+direct", "^-"),
    ("advised_ms", "advised", "device", "o-"),
    ("estimate_ms", "estimate at {:g} GB/s", "device", "o:"),
)


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure((NAMED_WIDTHS["column"], 2.3), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="GPU memory", ylabel="Time (ms)")
    budgets = table["budget_bytes"].tolist()
    for column, name, placement, marks in _SERIES:
        if table[column].notna().any():
            label = name.format(table["estimate_link_gb_per_s"].max())
            face = "white" if column == "estimate_ms" else None
            colour = PLACEMENT_COLOURS[placement]
            axes.plot(budgets, table[column], marks, color=colour, mfc=face, label=label)
    names = wording.in_one_notation("device_memory_limit", budgets)
    axes.set_xticks(budgets, [names[budget] for budget in budgets])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.draw_without_rendering()
    thin_out(axes, "x")
    return figure


def write_figures(folder: Path) -> list[Path]:
    paths = [folder / "advice.pdf", folder / "advice.svg"]
    style: dict[str, Any] = STYLE | {"font.size": 7}
    with matplotlib.style.context(["default", style]):
        figure = draw(pd.read_csv(folder / "advice.csv"))
        for path in paths:
            with replacing(path) as partial:
                kind = path.suffix[1:]
                figure.savefig(partial, format=kind, metadata=UNDATED[kind])
    return paths
