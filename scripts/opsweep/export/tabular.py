"""A table as LaTeX, and how wide it will be."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsweep.analysis import wording

_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # In braces, since a row that starts with one would be read as an option of the row above.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "µ": r"\textmu{}",
    wording.TIMES: r"$\times$",
}
# Upper bounds in ems, from Computer Modern at 7 pt. Times and Libertine are narrower.
_EMS = {
    **dict.fromkeys("il.,:;!'|[]", 0.33),
    **dict.fromkeys(" fjrst()-", 0.45),
    **dict.fromkeys("cez", 0.51),
    **dict.fromkeys("0123456789agov/⁰¹²³⁴⁵⁶⁷⁸⁹_", 0.57),
    **dict.fromkeys("bdhknpquxy", 0.63),
    **dict.fromkeys("MW", 1.15),
}
_EMS_OF_ANY_OTHER = 0.94
_BOLD_WIDENING = 1.14
_SCRIPT_POINTS = 7


class Style(NamedTuple):
    """`points` is the size that `command` gives in a 10 pt paper. `gap` is on each side of a
    column. A heading is broken into lines of `heading` characters."""

    command: str
    points: float
    gap: float
    heading: int


STYLES = (
    Style(r"\small", 9, 5, 18),
    Style(r"\footnotesize", 8, 3, 10),
    Style(r"\scriptsize", _SCRIPT_POINTS, 2, 6),
)


def _escaped(text: str) -> str:
    safe = "".join(_ESCAPES.get(character, character) for character in wording.printable(text))
    return wording.plain(re.sub("-(?=-)", "-{}", safe), r"\textsuperscript{{{}}}")


def _ems(text: str) -> float:
    return sum(_EMS.get(character, _EMS_OF_ANY_OTHER) for character in text)


class Cell(NamedTuple):
    text: str
    interval: str = ""
    is_bold: bool = False
    is_italic: bool = False
    has_dagger: bool = False

    def width(self, points: float) -> float:
        ems = _ems(self.text or "--") * (_BOLD_WIDENING if self.is_bold else 1)
        small = _ems(f" ±{self.interval}") * bool(self.interval) + _ems("†") * self.has_dagger
        return ems * points + small * _SCRIPT_POINTS

    @property
    def latex(self) -> str:
        text = _escaped(self.text) or "--"
        if self.is_bold or self.is_italic:
            text = rf"\text{'bf' if self.is_bold else 'it'}{{{text}}}"
        text += rf" {{\scriptsize$\pm${self.interval}}}" * bool(self.interval)
        return text + r"\textsuperscript{\dag}" * self.has_dagger


def _line(cells: Sequence[str]) -> str:
    return "  " + " & ".join(cells) + r" \\"


def _broken(heading: str, length: int) -> list[str]:
    """At spaces and, in a long word, before a + or after a dot or an underscore."""
    lines = [""]
    for piece in re.split(r"(?<=[ _.])(?=\D)|(?=\+)", wording.printable(heading)):
        is_full = lines[-1] and len((lines[-1] + piece).rstrip()) > length
        lines[-1:] = [lines[-1], piece] if is_full else [lines[-1] + piece]
    return [line.strip() for line in lines]


def _wrapped(title: str, ems: float) -> list[str]:
    every = (textwrap.wrap(title, length) for length in range(len(title), 0, -1))
    return next((lines for lines in every if max(map(_ems, lines)) <= ems), [])


def _stacked(lines: list[str], alignment: str) -> str:
    text = r" \\ ".join(map(_escaped, lines))
    return (
        rf"\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{text}\end{{tabular}}"
        if lines[1:]
        else text
    )


@dataclass(frozen=True)
class Tabular:
    """The first `sides` columns label the rows. `titles` stand over them all."""

    comment: str
    titles: list[str]
    sides: int
    heads: list[str]
    rows: list[list[Cell]]
    style: Style = STYLES[0]

    @property
    def _heads(self) -> list[list[str]]:
        """The lines of each heading, which may be as long as its column's cells."""
        lengths = (
            max(len(c.text + c.interval) for c in cells) for cells in zip(*self.rows, strict=True)
        )
        return [
            _broken(head, max(length, self.style.heading))
            for head, length in zip(self.heads, lengths, strict=True)
        ]

    @property
    def width(self) -> float:
        """In points, and never too few."""
        columns = zip(self._heads, zip(*self.rows, strict=True), strict=True)
        widths = [
            max(cell.width(self.style.points) for cell in (*map(Cell, head), *cells))
            for head, cells in columns
        ]
        return sum(widths) + 2 * self.style.gap * (len(widths) - 1)

    def text(self, room: float) -> str:
        """The titles are broken to fit in `room` points."""
        style, alignments = self.style, ("l" * self.sides).ljust(len(self.heads), "r")
        ems = room / style.points
        titles = [line for title in self.titles for line in _wrapped(wording.printable(title), ems)]
        notes = [r"\scriptsize\dag{} unverified"] * any(c.has_dagger for r in self.rows for c in r)
        across = rf"\multicolumn{{{len(self.heads)}}}{{@{{}}l@{{}}}}"
        lines = [
            f"% {wording.plain(wording.printable(self.comment))}",
            rf"{{{style.command}\setlength{{\tabcolsep}}{{{style.gap}pt}}%",
            rf"\begin{{tabular}}{{@{{}}{alignments}@{{}}}}",
            r"  \toprule",
            *(_line([f"{across}{{{_escaped(title)}}}"]) for title in titles),
            _line(list(map(_stacked, self._heads, alignments))),
            r"  \midrule",
            *(_line([cell.latex for cell in row]) for row in self.rows),
            r"  \bottomrule",
            *(_line([f"{across}{{{note}}}"]) for note in notes),
            r"\end{tabular}}",
        ]
        return "\n".join(lines)
