"""The key above a figure's panels: its series, phases and marks."""

import math
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from opsweep.figures.axes import UNVERIFIED, label
from opsweep.figures.layout import Panel
from opsweep.figures.lines import FAILED_MARKER, UNSUPPORTED_MARKER
from opsweep.figures.palette import GREY, Look, Palette
from opsweep.figures.phases import TRANSFER

_HANDLE_CHARACTERS = 5.5


# The properties of a line or, if they include a face colour, of a patch.
_Sample = dict[str, Any]


def _sample(look: Look, is_line: bool) -> _Sample:
    if is_line and look.marker:
        return {"marker": look.marker, "markersize": look.marker_size, **look.stroke}
    return {"facecolor": look.colour, "hatch": look.hatch, "edgecolor": "white", "linewidth": 0}


def _mark(marker: str) -> _Sample:
    size = 3.4 if marker == "o" else 5
    return {"color": GREY, "marker": marker, "linestyle": "", "mfc": "white", "markersize": size}


def _handle(axes: Axes, sample: _Sample) -> Artist:
    """Drawn with no points, so that it shows in the legend alone."""
    return (axes.fill if "facecolor" in sample else axes.plot)([], [], **sample)[0]


def _marks(panels: list[Panel]) -> dict[str, _Sample]:
    """Bars and phases spell out a status where the bar would be."""
    marks: dict[str, _Sample] = {}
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
    def __init__(
        self, panels: list[Panel], palette: Palette, phases: dict[str, str], characters: int
    ) -> None:
        is_line = any(panel.kind == "lines" for panel in panels)
        entries = [(name, _sample(look, is_line)) for name, look in palette.legend().items()]
        for phase, colour in phases.items():
            name = panels[0].naming.name(phase)
            strip = f"{name} (overlapped)", {"color": colour, "lw": 2}
            entries.append(strip if phase == TRANSFER else (name, {"facecolor": colour}))
        entries += _marks(panels).items()
        self._names = [label(name, characters - 6, 1) for name, _ in entries]
        self._samples = [sample for _, sample in entries]
        fitting = (n for n in range(len(entries), 0, -1) if self._width(n) <= characters)
        self._rows = math.ceil(len(entries) / next(fitting, 1))

    def _width(self, columns: int) -> float:
        rows = math.ceil(len(self._names) / columns)
        starts = range(0, len(self._names), rows)
        return sum(max(map(len, self._names[i : i + rows])) + _HANDLE_CHARACTERS for i in starts)

    @property
    def lines(self) -> float:
        return self._rows + 0.5 if self._rows else 0

    def draw(self, figure: SubFigure, axes: Axes) -> None:
        if not self._names:
            return
        legend = figure.legend(
            [_handle(axes, sample) for sample in self._samples],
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
