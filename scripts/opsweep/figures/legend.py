"""The key above a figure's panels: its series, phases and marks."""

import math

from matplotlib.artist import Artist
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from opsweep.figures.axes import UNVERIFIED, label
from opsweep.figures.layout import Panel
from opsweep.figures.lines import FAILED_MARKER, UNSUPPORTED_MARKER
from opsweep.figures.palette import GREY, Look, Palette
from opsweep.figures.phases import TRANSFER, phase_colours

_HANDLE_CHARACTERS = 5.5


def _handle(look: Look, is_line: bool) -> Artist:
    if is_line and look.marker:
        return Line2D([], [], marker=look.marker, markersize=look.marker_size, **look.stroke)
    return Patch(facecolor=look.colour, hatch=look.hatch, edgecolor="white", linewidth=0)


def _mark(marker: str) -> Artist:
    size = 3.4 if marker == "o" else 5
    return Line2D([], [], color=GREY, marker=marker, linestyle="", mfc="white", markersize=size)


def _marks(panels: list[Panel]) -> dict[str, Artist]:
    """Bars and phases spell out a status where the bar would be."""
    marks: dict[str, Artist] = {}
    for panel in panels:
        has_markers = panel.kind in ("lines", "heat")
        for case in panel.cases:
            if case.status != "ok" and has_markers:
                name = "failed" if case.has_failed else "unsupported"
                if name not in marks:
                    marks[name] = _mark(FAILED_MARKER if case.has_failed else UNSUPPORTED_MARKER)
        if any(case.is_unverified for case in panel.cases):
            name = "unverified" if panel.kind == "lines" else f"{UNVERIFIED} unverified"
            marks[name] = _mark("o" if has_markers else "")
    return marks


class Legend:
    def __init__(self, panels: list[Panel], characters: int) -> None:
        keyed = [panel for panel in panels if panel.kind in ("lines", "bars", "hbars")]
        is_line = any(panel.kind == "lines" for panel in keyed)
        entries = [(n, _handle(look, is_line)) for n, look in Palette(keyed).legend().items()]
        for phase, colour in phase_colours(panels).items():
            is_strip = phase == TRANSFER
            handle = Line2D([], [], color=colour, lw=2) if is_strip else Patch(facecolor=colour)
            entries.append((f"{phase} (overlapped)" if is_strip else phase, handle))
        entries += _marks(panels).items()
        self._names = [label(name, characters - 6, 1) for name, _ in entries]
        self._handles = [handle for _, handle in entries]
        fitting = (n for n in range(len(entries), 0, -1) if self._width(n) <= characters)
        self._rows = math.ceil(len(entries) / next(fitting, 1))

    def _width(self, columns: int) -> float:
        rows = math.ceil(len(self._names) / columns)
        starts = range(0, len(self._names), rows)
        return sum(max(map(len, self._names[i : i + rows])) + _HANDLE_CHARACTERS for i in starts)

    @property
    def lines(self) -> float:
        return self._rows + 0.5 if self._rows else 0

    def draw(self, figure: SubFigure) -> None:
        if not self._names:
            return
        legend = figure.legend(
            self._handles,
            [""] * len(self._names),
            loc="outside upper center",
            ncols=math.ceil(len(self._names) / self._rows),
            frameon=False,
            borderpad=0,
            borderaxespad=0.3,
            columnspacing=1.1,
            handlelength=1.9,
            handletextpad=0.4,
            labelspacing=0.3,
        )
        # Set afterwards, because matplotlib drops a label that starts with an underscore.
        for text, name in zip(legend.get_texts(), self._names, strict=True):
            text.set_text(name)
