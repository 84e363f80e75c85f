"""Sets panels in a grid under one legend, and saves them."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from opsweep.analysis.values import group
from opsweep.figures.axes import Frame, Limits, Scale, ceilings, label, scale_for
from opsweep.figures.bars import LYING_LABEL_WIDTH, bar_places, draw_bars
from opsweep.figures.heat import draw_heat
from opsweep.figures.layout import Panel
from opsweep.figures.legend import Legend
from opsweep.figures.lines import draw_lines
from opsweep.figures.palette import ChosenColours, Palette
from opsweep.figures.phases import draw_phases, phase_colours
from opsweep.figures.script import Script
from opsweep.figures.ticks import thin_out

_DRAW = {"lines": draw_lines, "bars": draw_bars, "hbars": draw_bars, "heat": draw_heat}
_POINTS_PER_INCH = 72
_CHARACTER_WIDTH = 0.6
STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#444444",
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markeredgewidth": 0.8,
    "lines.markersize": 3.4,
    # Publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "svg.hashsalt": "opsweep",
    "text.parse_math": False,
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.size": 2.5,
    "ytick.major.width": 0.6,
}
LABELS_DO_NOT_FIT = "the labels do not fit"
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


@dataclass(frozen=True)
class Image:
    """Sizes are in inches. An SVG holds its glyphs as outlines, unless a browser is to show it."""

    format: str
    width: float
    height: float | None = None
    title: str = ""
    is_for_a_page: bool = False


@dataclass(frozen=True)
class Sheet:
    """Panels with one legend and one scale. What is None is chosen to fit."""

    panels: list[Panel]
    width: float
    columns: int
    font_size: float = 8
    names_benchmarks: bool = False
    x_label: str | None = None
    y_label: str | None = None
    x_scale: str | None = None
    y_scale: str | None = None
    shows_limits: bool = True
    y_limits: Limits = field(default_factory=Limits)
    colours: ChosenColours = field(default_factory=ChosenColours)

    @cached_property
    def palette(self) -> Palette:
        return Palette([p for p in self.panels if p.kind not in ("heat", "phases")], self.colours)

    @cached_property
    def phase_colours(self) -> dict[str, str]:
        return phase_colours(self.panels, self.colours)

    @cached_property
    def legend(self) -> Legend:
        return Legend(self.panels, self.palette, self.phase_colours, self.characters(self.width))

    @property
    def line_height(self) -> float:
        return 1.35 * self.font_size / _POINTS_PER_INCH

    def characters(self, inches: float) -> int:
        return max(int(inches * _POINTS_PER_INCH / (_CHARACTER_WIDTH * self.font_size)), 8)

    def heading(self, panel: Panel) -> str:
        text = ", ".join(filter(None, (panel.benchmark * self.names_benchmarks, panel.facet)))
        return label(text, self.characters(self.width / self.columns) - 10)


def _panel_height(sheet: Sheet, panel: Panel) -> float:
    lines = sheet.heading(panel).count("\n") + 1 if sheet.heading(panel) else 0
    if panel.kind == "phases":
        return sheet.line_height * (lines + 4 + 1.9 * max(len(panel.cases), 2))
    if panel.kind == "hbars":
        bars, labels = bar_places(panel)
        text = sum(label(name, LYING_LABEL_WIDTH).count("\n") + 1.5 for name in labels)
        return sheet.line_height * (lines + 6 + max(1.05 * max(bars.values()), text, 3))
    height = min(max(0.66 * sheet.width / sheet.columns, 1.7), 3)
    return height + sheet.line_height * (lines + 2 * (panel.kind == "bars"))


def _row_heights(sheet: Sheet) -> list[float]:
    heights = [_panel_height(sheet, panel) for panel in sheet.panels]
    return [max(heights[i : i + sheet.columns]) for i in range(0, len(heights), sheet.columns)]


def _label_panel(sheet: Sheet, panel: Panel, axes: Axes, frame: Frame) -> None:
    has_notes_on_top = panel.kind == "lines" or (panel.kind == "hbars" and ceilings(panel))
    notes = (len(ceilings(panel)) > 1 and panel.kind == "hbars") + 1 if has_notes_on_top else 0
    axes.set_title(sheet.heading(panel), pad=3 + sheet.font_size * notes * sheet.shows_limits, y=1)
    category, value = (
        (axes.yaxis, axes.xaxis) if panel.kind in ("hbars", "phases") else (axes.xaxis, axes.yaxis)
    )
    for axis, text in ((category, sheet.x_label), (value, sheet.y_label)):
        if text is not None:
            axis.set_label_text(label(text, frame.characters))


def _scale(sheet: Sheet, panels: list[Panel]) -> Scale:
    kind, limits = panels[0].kind, sheet.y_limits
    from_zero = limits.low is not None and limits.low <= 0
    # Stacked parts add up only on a linear axis.
    chosen = "linear" if kind == "phases" or (from_zero and not sheet.y_scale) else sheet.y_scale
    scale = scale_for(panels, chosen, sheet.shows_limits and kind not in ("heat", "phases"))
    return scale if kind == "phases" else limits.on(scale)


def _draw(sheet: Sheet, figure: SubFigure) -> Iterator[tuple[Panel, Axes]]:
    heights = _row_heights(sheet)
    grid = figure.add_gridspec(len(heights), sheet.columns, height_ratios=heights)
    by_measure = group(sheet.panels, lambda panel: panel.measure)
    scales = {measure: _scale(sheet, panels) for measure, panels in by_measure.items()}
    characters = max(sheet.characters(sheet.width / sheet.columns) - 12, 8)
    for index, panel in enumerate(sheet.panels):
        axes = figure.add_subplot(grid[divmod(index, sheet.columns)])
        scale = scales[panel.measure]
        frame = Frame(scale, sheet.y_limits, sheet.x_scale, characters, sheet.shows_limits)
        if panel.kind == "phases":
            draw_phases(axes, panel, sheet.phase_colours, frame)
        else:
            _DRAW[panel.kind](axes, panel, sheet.palette, frame)
        _label_panel(sheet, panel, axes, frame)
        neighbour = sheet.panels[index - 1]
        is_alike = (neighbour.kind, neighbour.measure) == (panel.kind, panel.measure)
        if index % sheet.columns and is_alike and panel.kind in ("lines", "bars"):
            axes.set_ylabel("")
        yield panel, axes
    sheet.legend.draw(figure, axes)


def _packed(sheets: Sequence[Sheet], width: float) -> list[list[Sheet]]:
    rows: list[list[Sheet]] = []
    for sheet in sheets:
        if not rows or sum(s.width for s in rows[-1]) + sheet.width > width * 1.001:
            rows.append([])
        rows[-1].append(sheet)
    return rows


def _style(sheets: Sequence[Sheet], image: Image) -> dict[str, Any]:
    glyphs = "none" if image.is_for_a_page else "path"
    return STYLE | {"font.size": sheets[0].font_size, "svg.fonttype": glyphs}


def _part_ticks(panel: Panel, axes: Axes) -> None:
    dropped = {"x": thin_out(axes, "x"), "y": thin_out(axes, "y")}
    # A reader can tell a missing number, but not a missing name.
    if dropped.get({"bars": "x", "hbars": "y", "phases": "y"}.get(panel.kind, "")):
        warnings.warn(LABELS_DO_NOT_FIT, UserWarning, stacklevel=1)


def _compose(sheets: Sequence[Sheet], image: Image, script: Script | None) -> Figure:
    rows, line = _packed(sheets, image.width), sheets[0].line_height
    heights = [max(sum(_row_heights(s)) + line * s.legend.lines for s in row) for row in rows]
    title = label(image.title, sheets[0].characters(image.width) - 6)
    height = image.height or sum(heights) + 1.3 * line * len(title.splitlines())
    layout = ConstrainedLayoutEngine()
    real = Figure((image.width, height), layout=layout)
    figure = script.begin(real, _style(sheets, image)) if script else real
    if title:
        figure.suptitle(title, fontweight="bold", fontsize="medium")
    shares = (Fraction(sheet.width / image.width).limit_denominator(12) for sheet in sheets)
    across = math.lcm(*(share.denominator for share in shares))
    grid = figure.add_gridspec(len(rows), across, height_ratios=heights)
    drawn: list[tuple[Panel, Axes]] = []
    for index, row in enumerate(rows):
        start = 0
        for sheet in row:
            end = start + round(across * sheet.width / image.width)
            drawn += _draw(sheet, figure.add_subfigure(grid[index, start:end]))
            start = end
    layout.execute(real)
    for panel, axes in drawn:
        _part_ticks(panel, axes)
    # Left to savefig, the layout costs a whole drawing of its own, which only print is worth.
    if image.is_for_a_page:
        real.set_layout_engine(None)
    return real


def render(sheets: Sequence[Sheet], image: Image, script: Script | None = None) -> bytes:
    """The sheets, side by side as far as they fit. Equal sheets give equal bytes."""
    content = io.BytesIO()
    with matplotlib.style.context(["default", _style(sheets, image)]), warnings.catch_warnings():
        if image.is_for_a_page:
            warnings.simplefilter("ignore", UserWarning)
        figure = _compose(sheets, image, script)
        figure.savefig(content, format=image.format, metadata=UNDATED[image.format])
    return content.getvalue()
