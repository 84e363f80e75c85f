"""One colour for each placement, the same in every figure, and a look for each series.

The colours come from Okabe and Ito's and Paul Tol's schemes for readers with colour blindness.
The four default placements get the most distinct ones. Markers repeat what colour says, for print.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from opsweep.analysis.cases import Case
from opsweep.analysis.dimensions import distinct
from opsweep.analysis.naming import Naming, Setting
from opsweep.analysis.selection import spelt_among
from opsweep.analysis.values import CPU, Key, group, is_placement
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
# For series that a placement does not tell apart.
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


@dataclass(frozen=True)
class ChosenColours:
    """The user's colours: some to be taken in turn, and some by name. `used` gathers the names
    that have found what they stand for."""

    in_turn: Sequence[str] = ()
    named: Mapping[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    def pick(self, turn: int, naming: Naming, settings: Iterable[Setting]) -> str | None:
        for (name, cell), word in product(settings, self.named):
            is_new_name = word in (naming.value(name, cell), naming.name(str(cell)))
            if is_new_name or spelt_among(word, name, [cell]):
                self.used.add(word)
                return self.named[word]
        return self.in_turn[turn] if turn < len(self.in_turn) else None


def _cycled(colours: Sequence[str], index: int) -> str:
    """After the colours themselves come lighter and darker shades of them, by turns."""
    lap, place = divmod(index, len(colours))
    weight, towards = 1 - 0.6 ** ((lap + 1) // 2), lap % 2
    return to_hex(np.array(to_rgb(colours[place])) * (1 - weight) + towards * weight)


def phase_colour(index: int) -> str:
    return _PHASE_COLOURS[index % len(_PHASE_COLOURS)]


def _identity(case: Case, names: Sequence[str]) -> _Identity:
    return tuple(names), case.values(names)


def _parts(series: list[str], x: list[str], cases: list[Case]) -> tuple[list[str], list[str]]:
    """The names that colour tells, and those that the pattern tells."""
    placements = list(filter(is_placement, series))
    others = [name for name in series if name not in placements]
    placement = [*(placements if series else filter(is_placement, x)), "placement"][:1]
    counts = {len(distinct(cases, names)) for names in (series, placement, series + placement)}
    if not series or len(counts) == 1:
        return placement, [name for name in series if placements and name not in placement]
    return (others, placements) if len(placements) == 1 else (series, series[1:])


class Palette:
    """Colour says the placement if each series has its own, and otherwise tells those apart that
    share one."""

    def __init__(self, panels: list[Panel], chosen: ChosenColours | None = None) -> None:
        self._panels, self._chosen = panels, chosen or ChosenColours()
        self._parts: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
        self._colours: dict[_Identity, tuple[int, str]] = {}
        self._styles: dict[_Identity, int] = {}
        self._unused = self._series_colours()
        for series, alike in group(panels, lambda panel: tuple(panel.series)).items():
            cases = [case for panel in alike for case in panel.cases]
            colour, style = _parts(list(series), alike[0].x, cases)
            is_chosen = self._chosen.in_turn or self._chosen.named
            if is_chosen and not series and alike[0].kind != "lines":
                colour = alike[0].x or colour
            self._parts[series] = colour, style
            members = group(cases, methodcaller("values", colour))
            for key in distinct(cases, colour):
                self._add_colour(colour, members[key])
            for key in distinct(cases, style):
                self._styles.setdefault((tuple(style), key), len(self._styles))

    def _series_colours(self) -> Iterator[str]:
        """A figure with one placement starts with that placement's colour."""
        placements = {case.get("placement") for p in self._panels for case in p.cases} - {CPU}
        if len(placements) == 1:
            yield PLACEMENT_COLOURS.get(str(placements.pop()), GREY)
        yield from (_cycled(_SERIES_COLOURS, index) for index in count())

    def _add_colour(self, names: list[str], cases: list[Case]) -> None:
        if (identity := _identity(cases[0], names)) in self._colours:
            return
        turn, black = len(self._colours), PLACEMENT_COLOURS[CPU]
        is_black_free = all(colour != black for _, colour in self._colours.values())
        if len(names) == 1 and is_placement(names[0]):
            colour = PLACEMENT_COLOURS.get(str(cases[0].get(names[0])), GREY)
        elif is_black_free and all(case.runs_on_cpu for case in cases):
            colour = black
        else:
            colour = next(self._unused)
        shown = [*names, *["variant"] * (len(distinct(cases, ["variant"])) == 1)]
        own = self._chosen.pick(turn, cases[0].naming, ((n, cases[0].get(n)) for n in shown))
        self._colours[identity] = turn, own or colour

    def look(self, panel: Panel, case: Case) -> Look:
        colour_names, style_names = self._parts[tuple(panel.series)]
        turn, colour = self._colours[_identity(case, colour_names)]
        pattern = self._styles[_identity(case, style_names)] if style_names else 0
        marker = _MARKERS[(pattern if style_names else turn) % len(_MARKERS)]
        line, hatch = _LINES[pattern % len(_LINES)], _HATCHES[pattern % len(_HATCHES)]
        # `auto` picks one of the other variants, whose line would hide its own.
        is_broad = colour_names == ["variant"] and case.variant == "auto" and len(self._colours) > 2
        return Look(colour, marker, line, hatch, is_broad)

    def legend(self) -> dict[str, Look]:
        """Every series by name or, where they are many, colours and patterns apart."""
        whole, colours, patterns = {}, {}, {}
        for series, alike in group(self._panels, lambda panel: tuple(panel.series)).items():
            colour, style = self._parts[series]
            examples = {c.values(series): c for panel in alike for c in panel.cases if series}
            for case in map(examples.__getitem__, distinct(list(examples.values()), series)):
                whole[case.name(series)] = look = self.look(alike[0], case)
                colours[case.name(colour)] = Look(look.colour, "")
                patterns[case.name(style)] = look._replace(colour=GREY, is_broad=False)
        is_short = len(whole) <= max(_MOST_NAMED_IN_FULL, len(colours) + len(patterns))
        return whole if is_short else colours | {n: look for n, look in patterns.items() if n}
