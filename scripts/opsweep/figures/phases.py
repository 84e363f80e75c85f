"""Where each case's time goes, as shares of its median repetition."""

from matplotlib.axes import Axes

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.dimensions import distinct
from opsweep.figures.axes import SMALL, UNVERIFIED, Frame, Scale, label, spelt_out
from opsweep.figures.layout import Panel, axis_label, category_labels
from opsweep.figures.palette import GREY, ChosenColours, phase_colour

TRANSFER = "transfer"
TRANSFER_COLOUR = "#333333"
_NOT_CONSECUTIVE = ("total", TRANSFER, "compute")


def phase_shares(case: Case) -> dict[str, float]:
    """Taken from one repetition, since the medians of parts do not add up to that of the whole."""
    times = case.phase_times()
    total = times.get("total", [])
    if not total or min(total) <= 0:
        return {}
    middle = sorted(range(len(total)), key=total.__getitem__)[(len(total) - 1) // 2]
    shares = {
        phase: ms[middle] / total[middle] for phase, ms in times.items() if len(ms) == len(total)
    }
    own = [phase for phase in shares if phase not in _NOT_CONSECUTIVE]
    if not own:
        own, shares = ["work"], {"work": 1} | shares
    # `compute` is not given for each phase, so the wait can be split only from a lone one.
    if "compute" in shares and len(own) == 1:
        busy = min(shares["compute"], 1)
        shares |= {own[0]: busy, "waiting for data": 1 - busy}
    return {p: share for p, share in shares.items() if p == TRANSFER or p not in _NOT_CONSECUTIVE}


def phase_colours(panels: list[Panel], chosen: ChosenColours) -> dict[str, str]:
    cases = (case for panel in panels if panel.kind == "phases" for case in panel.cases)
    names = dict.fromkeys(phase for case in cases for phase in phase_shares(case))
    return {
        name: chosen.pick(turn, panels[0].naming, [("phase", name)])
        or (TRANSFER_COLOUR if name == TRANSFER else phase_colour(turn))
        for turn, name in enumerate(sorted(names, key=TRANSFER.__eq__))
    }


def draw_phases(axes: Axes, panel: Panel, colours: dict[str, str], frame: Frame) -> None:
    """Bars are as long as their times if the time is the measure, and otherwise equally long."""
    names, is_timed = panel.x + panel.series, panel.measure.column == "median_ms"
    scale = frame.limits.on(frame.scale if is_timed else Scale("linear", 0, 100))
    characters_per_unit = 0.6 * frame.characters / (scale.high - scale.low)
    by_key = {case.values(names): case for case in panel.cases}
    cases = [by_key[key] for key in distinct(panel.cases, names)]
    for row, case in enumerate(cases):
        shares, start, median = phase_shares(case), 0.0, case.cells.get("median_ms")
        length = (median or 0) * panel.measure.scale if is_timed else 100
        if TRANSFER in shares:
            axes.barh(row + 0.33, length * shares.pop(TRANSFER), 0.13, color=colours[TRANSFER])
        for phase, share in shares.items():
            width = length * share
            axes.barh(row, width, 0.8, start, color=colours[phase], ec="white", zorder=0.9)
            amount = wording.measured(width) if is_timed else f"{share:.0%}"
            text = f"{label(case.naming.name(phase), 24, 1)} {amount}"
            if len(text) < width * characters_per_unit and start + width <= scale.high * 1.01:
                axes.text(start + width / 2, row - 0.04, text, ha="center", va="center", size=SMALL)
            start += width
        total = f"{wording.measured(median)} ms" if median else label(case.status, 24, 1)
        total += UNVERIFIED * case.is_unverified
        end = min(length, scale.high) + 0.015 * (scale.high - scale.low)
        axes.text(end, row, total, va="center", size=SMALL, color="black" if median else GREY)
    shown = names or ["variant"]
    if not (rows := spelt_out(panel, shown, 34, 2)):
        rows = {key: label(bare, 34, 2) for key, bare in category_labels(panel, shown).items()}
        axes.set_ylabel(label(axis_label(panel, shown), 24, 6))
    axes.set_yticks(range(len(cases)), [rows[case.values(shown)] for case in cases])
    axes.set(xlim=(scale.low, scale.high), ylim=(len(cases) - 0.4, -0.6))
    axes.set_xlabel(panel.measure.label if is_timed else "Share of the time (%)")
    axes.xaxis.set_major_formatter(scale.tick_format)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
