"""Labels, scales and the machine's limits: what all kinds of panel share."""

import math
import re
import textwrap
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from matplotlib.axes import Axes

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, short_models
from opsweep.analysis.difference import IN_GPU_MEMORY
from opsweep.analysis.dimensions import distinct
from opsweep.analysis.measures import THROUGHPUT
from opsweep.analysis.speed_up import SpeedUp
from opsweep.analysis.values import Key, group
from opsweep.errors import InputError
from opsweep.figures.layout import Panel
from opsweep.figures.palette import GREY

Direction = Literal["x", "y"]
_CUT = "\N{HORIZONTAL ELLIPSIS}"
UNVERIFIED = "\N{DAGGER}"
SMALL = "small"
_WIDEST_LINEAR_RATIO = 20
_LINE_SHARE = 0.065
_ROOM_FOR_A_LIMIT = {"linear": 2.5, "log": 8}


class Scale(NamedTuple):
    kind: str
    low: float
    high: float

    @property
    def tick_format(self) -> str:
        """Exponents are used for every tick, or for none."""
        smallest = self.low if self.kind == "log" else (self.high - self.low) / 10
        if smallest >= 1e-4 and max(self.high, -self.low) < 1e10:
            return "{x:,.10g}"
        return "{x:.0e}" if self.kind == "log" else "{x:.2e}"


class Limits(NamedTuple):
    """The ends of the measure's axis that the user has chosen."""

    low: float | None = None
    high: float | None = None

    def on(self, scale: Scale) -> Scale:
        low, high = (s if own is None else own for own, s in zip(self, scale[1:], strict=True))
        if low >= high or (scale.kind == "log" and low <= 0):
            raise InputError(f"--ylim would make a {scale.kind} axis run from {low:g} to {high:g}")
        return Scale(scale.kind, low, high)


class Frame(NamedTuple):
    """What the figure decides for a panel. Its size is counted in characters."""

    scale: Scale
    limits: Limits
    x_scale: str | None
    characters: int
    shows_limits: bool


def label(text: str, width: int, lines: int = 3) -> str:
    """A user's text, wrapped after its commas and semicolons where that will do."""
    rows: list[str] = []
    for part in re.split(r"(?<=[,;]) ", wording.printable(text)):
        if rows and len(rows[-1]) + len(part) < width:
            rows[-1] += f" {part}"
        else:
            rows += textwrap.wrap(part, max(width, 24), break_on_hyphens=False)
    if len(rows) > lines:
        rows = textwrap.wrap(wording.printable(text), max(width, 24), break_on_hyphens=False)
    return "\n".join(rows[:lines]) + _CUT * (len(rows) > lines)


def spelt_out(panel: Panel, names: list[str], width: int, lines: int) -> dict[Key, str]:
    """Labels that name their settings. There are none if one would be cut, since two might then
    read alike."""
    keys = distinct(panel.cases, names)
    naming = panel.naming.side_by_side(names, keys)
    labels = {key: label(naming.settings(names, key), width, lines) for key in keys}
    return {} if any(text.endswith(_CUT) for text in labels.values()) else labels


def _path_of(case: Case) -> tuple[str, str]:
    if case.runs_on_cpu:
        return "host_read", "host memory"
    if all(placement in IN_GPU_MEMORY for placement in case.placing.inputs.values()):
        return "device_read", "GPU memory"
    return "to_gpu", "link"


def ceilings(panel: Panel) -> dict[str, float]:
    """The read bandwidth of each path that the panel's inputs take, on each machine."""
    if panel.measure != THROUGHPUT:
        return {}
    found = {}
    machines = group(panel.cases, lambda case: case.run.gpu)
    for model, cases in zip(short_models(list(machines)), machines.values(), strict=True):
        for run, (key, name) in dict.fromkeys((case.run, _path_of(case)) for case in cases):
            if rate := (run.machine.get("ceilings_gb_per_s") or {}).get(key):
                found[f"{model} {name}" if len(machines) > 1 else name] = rate
    return found


def scale_for(panels: Sequence[Panel], kind: str | None, shows_limits: bool) -> Scale:
    """A range for the medians and the limits near them. One wild interval does not stretch it."""
    estimates = [e for panel in panels for case in panel.cases if (e := panel.measure.of(case))]
    values = [estimate.value for estimate in estimates] or [1]
    values += [1] * isinstance(panels[0].measure, SpeedUp)
    least, most = min(values), max(values)
    if least <= 0:
        kind = "linear"
    # A bar's length means most on a linear axis, and a short one still has its label.
    widest = _WIDEST_LINEAR_RATIO * (3 if panels[0].kind in ("bars", "hbars") else 1)
    kind = kind or ("log" if most / least > widest else "linear")
    rates = [rate for panel in panels for rate in ceilings(panel).values() if shows_limits]
    near = [rate for rate in rates if rate < most * _ROOM_FOR_A_LIMIT[kind]]
    top = max([most, *near, *(min(estimate.high, most * 1.25) for estimate in estimates)])
    if kind == "linear":
        return Scale(kind, min(0, least * 1.1), max(0, top * 1.1) or 1)
    margin = max(top / least, 10) ** 0.08
    return Scale(kind, least / margin, top * margin)


def set_value_axis(axes: Axes, panel: Panel, direction: Direction, scale: Scale) -> None:
    axes.set(**{f"{direction}scale": scale.kind, f"{direction}lim": (scale.low, scale.high)})
    axis = axes.xaxis if direction == "x" else axes.yaxis
    if scale.kind == "log":
        is_vast = math.log10(scale.high / scale.low) > (2.6 if direction == "y" else 1.7)
        axes.locator_params(direction, subs=(1,) if is_vast else (1, 2, 5), numticks=12)
        axis.set_ticks([], minor=True)
    else:
        axes.locator_params(direction, nbins=5, steps=(1, 2, 2.5, 5, 10))
    axis.set_major_formatter(scale.tick_format)
    axes.grid(axis=direction)
    if isinstance(panel.measure, SpeedUp):
        (axes.axvline if direction == "x" else axes.axhline)(1, color=GREY, lw=0.6, zorder=0.9)


def draw_ceilings(axes: Axes, panel: Panel, direction: Direction, scale: Scale) -> None:
    """A line for each limit in range, with its label in the margin, where no data can lie."""
    shown = [item for item in ceilings(panel).items() if scale.low < item[1] < scale.high]
    stroke: dict[str, Any] = {"color": GREY, "lw": 0.6, "linestyle": (0, (6, 3)), "zorder": 0.9}
    font: dict[str, Any] = {"color": GREY, "size": "x-small", "transform": axes.transAxes}
    axis = axes.xaxis if direction == "x" else axes.yaxis
    transform, (first, last) = axis.get_transform(), axis.get_view_interval()
    previous = math.inf
    for name, rate in sorted(shown, key=lambda item: -item[1]):
        low, at, high = transform.transform([first, rate, last])
        share = float((at - low) / (high - low))
        text = f"{label(name, 30, 1)} {wording.measured(rate)}"
        if direction == "y":
            axes.axhline(rate, **stroke)
            lines = textwrap.wrap(text.replace("memory", "mem."), 9, break_long_words=False)
            share = min(share, previous - _LINE_SHARE * len(lines) / 2)
            previous = share - _LINE_SHARE * len(lines) / 2
            axes.text(1.01, share, "\n".join(lines), va="center", linespacing=1, **font)
        else:
            axes.axvline(rate, **stroke)
            is_crowded = previous - share < 0.3
            previous = math.inf if is_crowded else share
            axes.text(share, 1, text + "\n" * is_crowded, ha="center", va="bottom", **font)
