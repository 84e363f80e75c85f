"""One colour for each placement, the same in every figure, and a look for each series.

The colours come from Okabe and Ito's and Paul Tol's schemes for readers with colour blindness.
The four default placements get the most distinct ones. Markers repeat what colour says, for print.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from opsweep.analysis import wording
from opsweep.analysis.cases import CPU, Case, is_placement
from opsweep.analysis.dimensions import Key, distinct
from opsweep.figures.layout import Panel

GREY = "#666666"
PLACEMENT_COLOURS = {
    "device": "#0072B2",
    "pinned+direct": "#E69F00",
    "pinned+copy": "#D55E00",
    "host+copy": "#882255",
    "host+staged": "#CC79A7",
    "host+register": "#FFAABB",
    "host+direct": "#222255",
    "unified+demand": "#009E73",
    "unified+prefetch": "#88CCEE",
    "unified+mapped": "#666633",
    "unified+resident": "#332288",
    "hybrid": "#DDCC77",
    CPU: "#000000",
}
# For figures with one placement. Its own colour goes to the first series.
_SERIES_COLOURS = ("#EE3377", "#999933", "#33BBEE", "#555555", "#AA4499", "#44BB99", "#994F00")
_PHASE_COLOURS = ("#BBCCEE", "#EEEEBB", "#CCDDAA", "#FFCCCC", "#CCEEFF", "#DDDDDD", "#E4CBEA")
# The numbers of markers and lines share no factor, so a pair repeats only after 28 series.
_MARKERS = "os^DvPh"
_LINES = ("-", "--", ":", "-.")
_HATCHES = ("", "/////", ".....", "xxxxx", "\\\\\\\\\\", "-----", "+++++")
_MOST_NAMED_IN_FULL = 4

_Identity = tuple[tuple[str, ...], Key]


class Look(NamedTuple):
    colour: str
    marker: str = "o"
    line: str = "-"
    hatch: str = ""
    is_broad: bool = False

    @property
    def stroke(self) -> dict[str, Any]:
        width = 2.8 if self.is_broad else 1.2
        return {"color": self.colour, "linestyle": self.line, "linewidth": width}

    @property
    def marker_size(self) -> float:
        return 6 if self.is_broad else 3.4


def phase_colour(index: int) -> str:
    return _PHASE_COLOURS[index % len(_PHASE_COLOURS)]


def _identity(case: Case, names: Sequence[str]) -> _Identity:
    return tuple(names), case.values(names)


class Palette:
    """Colour says the placement if that varies, and otherwise the first thing that does."""

    def __init__(self, panels: list[Panel]) -> None:
        self._panels = panels
        placements = {case.get("placement") for panel in panels for case in panel.cases} - {CPU}
        self._by_placement = len(placements) > 1 or any(
            is_placement(name) and len({c.get(name) for c in panel.cases} - {CPU}) > 1
            for panel in panels
            for name in panel.x + panel.series
        )
        self._colours: dict[_Identity, int] = {}
        self._styles: dict[_Identity, int] = {}
        for panel in panels:
            on_gpu = [case for case in panel.cases if not case.runs_on_cpu]
            on_cpu = [case for case in panel.cases if case.runs_on_cpu]
            colour, style = self._parts(panel)
            for key in distinct(on_gpu, colour) + distinct(on_cpu, colour):
                self._colours.setdefault((tuple(colour), key), len(self._colours))
            for key in distinct(on_gpu, style) + distinct(on_cpu, style):
                self._styles.setdefault((tuple(style), key), len(self._styles))

    def _parts(self, panel: Panel) -> tuple[list[str], list[str]]:
        """The names that colour tells, and those that the pattern tells."""
        colour = panel.series[:1]
        if self._by_placement:
            colour = [*filter(is_placement, panel.series + panel.x), "placement"][:1]
        return colour, [name for name in panel.series if name not in colour]

    def look(self, panel: Panel, case: Case) -> Look:
        colour_names, style_names = self._parts(panel)
        shade = self._colours[_identity(case, colour_names)]
        pattern = self._styles[_identity(case, style_names)] if style_names else 0
        placement = case.get(colour_names[0] if self._by_placement else "placement")
        colour = PLACEMENT_COLOURS.get(str(placement), GREY)
        is_the_cpu = case.values(colour_names) in ((CPU,), ("cpu",))
        if shade and not (self._by_placement or is_the_cpu):
            colour = _SERIES_COLOURS[(shade - 1) % len(_SERIES_COLOURS)]
        marker = _MARKERS[(pattern if style_names else shade) % len(_MARKERS)]
        line, hatch = _LINES[pattern % len(_LINES)], _HATCHES[pattern % len(_HATCHES)]
        # `auto` picks one of the other variants, whose line would hide its own.
        is_broad = colour_names == ["variant"] and case.variant == "auto" and len(self._colours) > 2
        return Look(colour, marker, line, hatch, is_broad)

    def legend(self) -> dict[str, Look]:
        """Every series by name or, where they are many, colours and patterns apart."""
        whole, colours, patterns = {}, {}, {}
        for panel in self._panels:
            colour, style = self._parts(panel)
            is_on_axis = not set(colour) <= set(panel.series)
            examples = {case.values(panel.series): case for case in panel.cases}
            for key in distinct(panel.cases, panel.series) if panel.series else []:
                case = examples[key]
                look = self.look(panel, case)
                neutral = look._replace(colour=GREY)
                whole[wording.case_name(case, panel.series)] = neutral if is_on_axis else look
                if not is_on_axis:
                    colours[wording.case_name(case, colour)] = Look(look.colour, "")
                patterns[wording.case_name(case, style)] = neutral
        is_short = len(whole) <= max(_MOST_NAMED_IN_FULL, len(colours) + len(patterns))
        return whole if is_short else colours | {n: look for n, look in patterns.items() if n}
