"""Sets panels in a grid under one legend, and saves them."""

import io
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from opsweep.analysis.cases import group
from opsweep.figures.axes import Frame, ceilings, label, scale_for
from opsweep.figures.bars import bar_places, draw_bars
from opsweep.figures.heat import draw_heat
from opsweep.figures.layout import Panel
from opsweep.figures.legend import Legend
from opsweep.figures.lines import draw_lines
from opsweep.figures.palette import Palette
from opsweep.figures.phases import draw_phases, phase_colours

_DRAW = {"lines": draw_lines, "bars": draw_bars, "hbars": draw_bars, "heat": draw_heat}
_POINTS_PER_INCH = 72
_CHARACTER_WIDTH = 0.6
_STYLE: dict[str, Any] = {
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
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


@dataclass(frozen=True)
class Sheet:
    """One figure. Sizes are in inches; what is None is chosen to fit."""

    panels: list[Panel]
    width: float
    columns: int
    height: float | None = None
    font_size: float = 8
    names_benchmarks: bool = False
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    x_scale: str | None = None
    y_scale: str | None = None
    shows_limits: bool = True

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
        text = sum(label(name, 26).count("\n") + 1.5 for name in labels)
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


def _draw(sheet: Sheet, legend: Legend, figure: SubFigure) -> None:
    heights = _row_heights(sheet)
    grid = figure.add_gridspec(len(heights), sheet.columns, height_ratios=heights)
    palette, phases = Palette(sheet.panels), phase_colours(sheet.panels)
    scales = {
        measure: scale_for(panels, sheet.y_scale, sheet.shows_limits and panels[0].kind != "heat")
        for measure, panels in group(sheet.panels, lambda panel: panel.measure).items()
    }
    characters = sheet.characters(sheet.width / sheet.columns) - 12
    for index, panel in enumerate(sheet.panels):
        axes = figure.add_subplot(grid[divmod(index, sheet.columns)])
        frame = Frame(scales[panel.measure], sheet.x_scale, max(characters, 8), sheet.shows_limits)
        if panel.kind == "phases":
            draw_phases(axes, panel, phases, frame)
        else:
            _DRAW[panel.kind](axes, panel, palette, frame)
        _label_panel(sheet, panel, axes, frame)
        neighbour = sheet.panels[index - 1]
        is_alike = (neighbour.kind, neighbour.measure) == (panel.kind, panel.measure)
        if index % sheet.columns and is_alike and panel.kind in ("lines", "bars"):
            axes.set_ylabel("")
    legend.draw(figure)


def render(sheets: Sequence[Sheet], image_format: str, *, for_a_page: bool = False) -> bytes:
    """The sheets, one below the other. Equal sheets give equal bytes.

    An SVG holds its glyphs as outlines. That for a page holds text, and the browser finds a font.
    """
    image = io.BytesIO()
    style = {"font.size": sheets[0].font_size, "svg.fonttype": "none" if for_a_page else "path"}
    with matplotlib.style.context(["default", _STYLE, style]), warnings.catch_warnings():
        if for_a_page:
            warnings.simplefilter("ignore", UserWarning)
        legends = [Legend(s.panels, s.title, s.characters(s.width)) for s in sheets]
        heights = [
            sheet.height or math.fsum(_row_heights(sheet)) + sheet.line_height * legend.lines
            for sheet, legend in zip(sheets, legends, strict=True)
        ]
        layout = ConstrainedLayoutEngine()
        figure = Figure((max(s.width for s in sheets), sum(heights)), layout=layout)
        grid = figure.add_gridspec(len(sheets), height_ratios=heights)
        for index, (sheet, legend) in enumerate(zip(sheets, legends, strict=True)):
            _draw(sheet, legend, figure.add_subfigure(grid[index]))
        # Left to savefig, the layout would cost a whole drawing of its own.
        layout.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(image, format=image_format, metadata=_UNDATED[image_format])
    return image.getvalue()
