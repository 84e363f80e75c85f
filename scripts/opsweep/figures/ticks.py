"""Tick labels, which keep to one notation on an axis and never print over each other."""

import math
import re
from collections.abc import Sequence
from itertools import count, pairwise

from matplotlib.axes import Axes
from matplotlib.text import Text

from opsweep.analysis import wording
from opsweep.analysis.naming import Naming
from opsweep.figures.axes import Direction, label

_SLANT = 35
_CHARACTERS_FOR_A_SLANTED_LABEL = 3.5
# In heights of the font.
_GAP_ALONG_A_LINE = 0.3


def _candidates(name: str, xs: Sequence[float], is_log: bool) -> Sequence[float]:
    """The values themselves or, if they have no short notation in common, round ones among them."""
    texts = wording.in_one_notation(name, xs)
    is_spelt_out = any(text.count(",") for text in texts.values())
    if is_log and is_spelt_out and xs[-1] >= 8 * xs[0]:
        return [2**power for power in range(64) if xs[0] <= 2**power <= xs[-1]]
    return xs


def set_numbers(axes: Axes, naming: Naming, name: str, xs: Sequence[float], room: int) -> None:
    """Labels as many values as have room, on an axis of `room` characters."""
    candidates = _candidates(name, xs, axes.get_xscale() == "log")
    first, last, *places = axes.xaxis.get_transform().transform([xs[0], xs[-1], *candidates])
    texts, ticks = naming.values(name, candidates), dict[float, float]()
    for x, place in zip(candidates, places, strict=True):
        at = (place - first) / (last - first) * room
        if all(at - a > (len(texts[x]) + len(texts[t])) / 2 + 1 for t, a in ticks.items()):
            ticks[x] = at
    axes.set_xticks(list(ticks), [label(texts[x], 24, 1) for x in ticks])
    axes.set_xticks([], minor=True)


def set_categories(axes: Axes, places: Sequence[float], names: list[str], room: int) -> None:
    """Labels under the axis, slanted or upright if they would touch."""
    width = room / max(len(names), 1)
    whole = [label(name, int(width) - 1) for name in names]
    for texts in (whole, [re.sub(r"(?<=\w)(?=\+\w)", "\n", text) for text in whole]):
        if all(len(line) < int(width) for text in texts for line in text.split("\n")):
            axes.set_xticks(places, texts)
            return
    lines = [label(name, 34, 1) for name in names]
    if width < _CHARACTERS_FOR_A_SLANTED_LABEL:
        axes.set_xticks(places, lines, rotation=90)
    else:
        axes.set_xticks(places, lines, rotation=_SLANT, ha="right", rotation_mode="anchor")


def _reach(text: Text, dpi: float, is_across: bool) -> tuple[float, float]:
    """The pixels along its axis that a label needs for itself."""
    left, bottom, right, top = text.get_window_extent().extents
    font = float(text.get_fontsize()) * dpi / 72
    if not is_across:
        return bottom, top
    if text.get_rotation() == _SLANT:
        return right - font / math.sin(math.radians(_SLANT)), right
    return left, right + font * _GAP_ALONG_A_LINE * (text.get_rotation() == 0)


def thin_out(axes: Axes, direction: Direction) -> bool:
    """Once the layout is known, keeps every n-th label for the least n that parts them. Says
    whether any had to go."""
    axis = axes.xaxis if direction == "x" else axes.yaxis
    low, high = sorted(axis.get_view_interval())
    every = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
    ticks = [(at, text) for at, text in every if low <= at <= high and text.get_text()]
    reaches = sorted(_reach(text, axes.figure.dpi, direction == "x") for _, text in ticks)
    step = next(n for n in count(1) if all(a[1] <= b[0] for a, b in pairwise(reaches[::n])))
    if step > 1:
        kept = ticks[::step]
        axis.set_ticks([at for at, _ in kept], [text.get_text() for _, text in kept])
    return step > 1
