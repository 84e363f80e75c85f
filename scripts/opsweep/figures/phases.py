"""Where each case's time goes, as shares of its median repetition."""

from matplotlib.axes import Axes

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.dimensions import distinct
from opsweep.figures.axes import SMALL, UNVERIFIED, Frame, label
from opsweep.figures.layout import Panel
from opsweep.figures.palette import GREY, phase_colour

TRANSFER = "transfer"
TRANSFER_COLOUR = "#333333"
_NOT_CONSECUTIVE = ("total", TRANSFER, "compute")


def phase_shares(case: Case) -> dict[str, float]:
    """Taken from one repetition, since the medians of parts do not add up to that of the whole."""
    times = case.run.phase_times(case.cells.get("case", ""))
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


def phase_colours(panels: list[Panel]) -> dict[str, str]:
    cases = (case for panel in panels if panel.kind == "phases" for case in panel.cases)
    names = dict.fromkeys(phase for case in cases for phase in phase_shares(case))
    consecutive = [name for name in names if name != TRANSFER]
    colours = {name: phase_colour(index) for index, name in enumerate(consecutive)}
    return colours | ({TRANSFER: TRANSFER_COLOUR} if TRANSFER in names else {})


def draw_phases(axes: Axes, panel: Panel, colours: dict[str, str], frame: Frame) -> None:
    names = panel.x + panel.series
    cases = {case.values(names): case for case in panel.cases}
    keys = distinct(panel.cases, names)
    for row, case in enumerate(map(cases.__getitem__, keys)):
        shares, start = phase_shares(case), 0.0
        if TRANSFER in shares:
            axes.barh(row + 0.33, 100 * shares.pop(TRANSFER), 0.13, color=TRANSFER_COLOUR)
        for phase, share in shares.items():
            axes.barh(row, 100 * share, 0.8, start, color=colours[phase], ec="white", zorder=0.9)
            text = f"{label(phase, 24, 1)} {share:.0%}"
            if len(text) < share * frame.characters * 0.6:
                axes.text(
                    start + 50 * share, row - 0.04, text, ha="center", va="center", size=SMALL
                )
            start += 100 * share
        median = case.cells.get("median_ms")
        total = f"{wording.measured(median)} ms" if median else label(case.status, 24, 1)
        total += UNVERIFIED * case.is_unverified
        axes.text(101.5, row, total, va="center", size=SMALL, color="black" if median else GREY)
    rows = [label(wording.settings(names, key) or cases[key].variant, 34, 2) for key in keys]
    axes.set_yticks(range(len(keys)), rows)
    axes.set(xlim=(0, 100), ylim=(len(keys) - 0.4, -0.6), xlabel="Share of the time (%)")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
