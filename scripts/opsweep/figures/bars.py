"""A measure by category, with a bar for each series; upright or lying."""

from matplotlib.axes import Axes

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.dimensions import distinct
from opsweep.analysis.values import Key, group
from opsweep.figures.axes import (
    SMALL,
    UNVERIFIED,
    Direction,
    Frame,
    Scale,
    draw_ceilings,
    label,
    set_value_axis,
    spelt_out,
)
from opsweep.figures.layout import Panel, axis_label, category_labels
from opsweep.figures.palette import GREY, Palette
from opsweep.figures.ticks import set_categories

LYING_LABEL_WIDTH = 26
_THICKNESS = 0.88
_FAILURE_COLOUR = "#B3261E"


def _names_in_full(panel: Panel) -> dict[Key, str]:
    """Lying bars have room for their settings' names."""
    has_room = panel.kind == "hbars" and len(panel.x) > 1
    return spelt_out(panel, panel.x, LYING_LABEL_WIDTH, 3) if has_room else {}


def bar_places(panel: Panel) -> tuple[dict[Case, float], dict[str, float]]:
    """Where each bar and each category's label stands, in bar widths."""
    categories = group(panel.cases, lambda case: case.values(panel.x))
    order = {key: place for place, key in enumerate(distinct(panel.cases, panel.series))}
    gap = 0.7 if len(categories) < len(panel.cases) else 0.25
    bars: dict[Case, float] = {}
    labels, start = {}, 0.0
    in_full = _names_in_full(panel)
    for key, bare in category_labels(panel, panel.x).items():
        cases = sorted(categories[key], key=lambda case: order[case.values(panel.series)])
        bars |= {case: start + index for index, case in enumerate(cases)}
        name = in_full.get(key, bare)
        labels[name or cases[0].name(["variant"])] = start + (len(cases) - 1) / 2
        start += len(cases) + gap
    return bars, labels


def _with_room_for_labels(scale: Scale, share: float) -> Scale:
    if scale.kind == "linear":
        return scale._replace(high=scale.high * (1 + share))
    span = scale.high / scale.low
    return Scale(scale.kind, scale.low / 1.5, scale.high * span**share)


def _annotate(axes: Axes, panel: Panel, case: Case, at: float, frame: Frame, turn: bool) -> None:
    estimate = panel.measure.of(case)
    if estimate:
        text = wording.measured(estimate.value) + UNVERIFIED * case.is_unverified
        end, colour = min(max(estimate.high, frame.scale.low, 0), frame.scale.high), "black"
    else:
        text = "no value" if case.status == "ok" else label(case.status, 24, 1)
        end, colour = max(frame.scale.low, 0), _FAILURE_COLOUR if case.has_failed else GREY
    is_lying = panel.kind == "hbars"
    axes.annotate(
        text,
        (end, at) if is_lying else (at, end),
        (3, 0) if is_lying else (0, 2),
        textcoords="offset points",
        ha="left" if is_lying else "center",
        va="center_baseline" if is_lying else "bottom",
        rotation=90 if not is_lying and (turn or not estimate) else 0,
        color=colour,
        fontsize=SMALL,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 0.3},
        annotation_clip=False,
    ).set_in_layout(False)


def draw_bars(axes: Axes, panel: Panel, palette: Palette, frame: Frame) -> None:
    is_lying = panel.kind == "hbars"
    direction: Direction = "x" if is_lying else "y"
    bars, labels = bar_places(panel)
    length = max(bars.values())
    is_narrow = frame.characters / (length + 1) < 4.5
    scale = _with_room_for_labels(frame.scale, 0.12 if is_lying or is_narrow else 0.02)
    scale = frame.limits.on(scale)
    frame = frame._replace(scale=frame.scale._replace(low=scale.low))
    set_value_axis(axes, panel, direction, scale)
    for case, at in bars.items():
        if estimate := panel.measure.of(case):
            look = palette.look(panel, case)
            (axes.barh if is_lying else axes.bar)(
                at,
                estimate.value,
                _THICKNESS,
                color=look.colour,
                hatch=look.hatch,
                ec="white",
                lw=0,
                label=case.name(panel.x + panel.series),
            )
            whisker = axes.hlines if is_lying else axes.vlines
            shade = "#999999" if case.runs_on_cpu else "#222222"
            whisker(at, estimate.low, min(estimate.high, frame.scale.high), shade, linewidth=0.8)
        _annotate(axes, panel, case, at, frame, is_narrow)

    x_label = "" if _names_in_full(panel) else axis_label(panel, panel.x)
    value_label = panel.measure.label + (", log scale" if scale.kind == "log" else "")
    padding = 0.8 + max(2.5 - length, 0) / 2
    if is_lying:
        axes.set_yticks(list(labels.values()), [label(name, LYING_LABEL_WIDTH) for name in labels])
        axes.set(ylim=(length + padding, -padding), xlabel=label(value_label, frame.characters))
        # These bars' own labels say what they are, and a short axis has no room to repeat it.
        axes.set_ylabel("" if panel.x in (["placement"], ["variant"]) else label(x_label, 14, 6))
    else:
        set_categories(axes, list(labels.values()), list(labels), frame.characters)
        axes.set(xlim=(-padding, length + padding), xlabel=label(x_label, frame.characters))
        axes.set_ylabel(label(value_label, 24))
    axes.tick_params(axis="y" if is_lying else "x", length=0)
    if frame.shows_limits:
        draw_ceilings(axes, panel, direction, frame.scale)
