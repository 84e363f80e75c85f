"""Draws charts with matplotlib."""

import io
import math
import textwrap
import warnings
from collections import Counter
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from opsweep.report import wording
from opsweep.report.cases import Case, Estimate
from opsweep.report.charts import Chart, Series
from opsweep.report.palette import colour_of, variant_styles

_CHART_INCHES = (6.8, 3.7)
_INCHES_FOR_A_BAR = 0.24
_FEWEST_BAR_SLOTS = 4
_WIDEST_LINEAR_RATIO = 20
_MOST_TICKS = 9
_GREY = "#666666"
_MISSING = Estimate(math.nan, math.nan, math.nan)
_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.size": 9,
    "grid.color": "#e4e4e4",
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 2.8,
    "legend.title_fontsize": 8,
    "lines.markersize": 4.5,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "opsweep",
    "text.parse_math": False,
}


def _label(text: str, width: int) -> str:
    """A user's text, wrapped, and without the control characters that SVG cannot hold."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.fill(printable, width, max_lines=3, placeholder=" ...")


def _failures(cases: list[Case]) -> str:
    counts = Counter(case.status for case in cases if case.status != "ok")
    return ", ".join(f"{count} {status}" for status, count in counts.items())


def _errors(estimates: list[Estimate]) -> list[list[float]]:
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def _draw_legend(axes: Axes, chart: Chart, styles: dict[str, dict[str, Any]]) -> None:
    """Colours and line styles are keyed apart, which keeps a legend of many lines short."""
    by_placement: dict[str | None, list[Case]] = {}
    for series, cases in chart.series.items():
        by_placement.setdefault(series.placement, []).extend(cases)
    entries = []
    for placement, cases in by_placement.items():
        entries.append((Line2D([], [], color=colour_of(placement), lw=4), placement or "CPU"))
        if failures := _failures(cases):
            cross = Line2D([], [], color=colour_of(placement), marker="x", linestyle="")
            entries.append((cross, failures))
    entries += [(Line2D([], [], linestyle=""), text) for text in ("", "Variant")]
    entries += [(Line2D([], [], color=_GREY, **style), name) for name, style in styles.items()]
    legend = axes.legend(
        [handle for handle, _ in entries],
        [""] * len(entries),
        title=_label(chart.colour_label, 28),
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1.01, 1.03),
    )
    # Set afterwards, because matplotlib drops a label that starts with an underscore.
    for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(_label(name, 22))


def _scale_axes(axes: Axes, sizes: list[float], values: list[float]) -> None:
    axes.set_xscale("log", base=2)
    ticks = sizes[:: math.ceil(len(sizes) / _MOST_TICKS)]
    labels = [wording.size(tick) for tick in ticks]
    is_crowded = len(labels) * max(map(len, labels)) > 40
    axes.set_xticks(ticks, labels, rotation=30 * is_crowded, ha="right" if is_crowded else "center")
    axes.set_xticks([], minor=True)
    if min(values) > 0 and max(values) / min(values) > _WIDEST_LINEAR_RATIO:
        axes.set_yscale("log")
        axes.margins(y=0.08)
        is_vast = max(values) / min(values) > 10**4
        axes.yaxis.set_major_locator(LogLocator(subs=(1,) if is_vast else (1, 2, 5)))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: wording.measured(value)))


def _draw_lines(axes: Axes, chart: Chart, x: str) -> None:
    styles = variant_styles([series.variant for series in chart.series])
    all_sizes: set[float] = set()
    values: list[float] = []
    for series, cases in chart.series.items():
        # A size of zero has no place on a logarithmic axis; the page lists such cases.
        points = {size: case for case in cases if (size := float(case.settings[x])) > 0}
        sizes = sorted(points)
        estimates = [chart.measure.of(points[size]) or _MISSING for size in sizes]
        colour = colour_of(series.placement)
        heights = [estimate.value for estimate in estimates]
        axes.plot(sizes, heights, color=colour, **styles[series.variant])
        axes.errorbar(sizes, heights, _errors(estimates), fmt="none", ecolor=colour, capsize=2)
        if failed := [size for size in sizes if points[size].status != "ok"]:
            floor = axes.get_xaxis_transform()
            axes.plot(failed, [0] * len(failed), "x", color=colour, transform=floor, clip_on=False)
        all_sizes.update(sizes)
        values += [height for height in heights if not math.isnan(height)]
    _scale_axes(axes, sorted(all_sizes), values or [1])
    axes.set(xlabel=_label(chart.x_label, 60), ylabel=chart.measure.label)
    axes.grid()
    _draw_legend(axes, chart, styles)


def _bar_name(series: Series) -> str:
    return f"{series.placement}, {series.variant}" if series.placement else series.variant


def _draw_bars(axes: Axes, chart: Chart) -> None:
    for row, (series, (case,)) in enumerate(chart.series.items()):
        estimate = chart.measure.of(case)
        if estimate:
            colour = colour_of(series.placement)
            axes.barh(row, estimate.value, 0.7, color=colour)
            axes.errorbar(estimate.value, row, xerr=_errors([estimate]), ecolor=_GREY, capsize=2)
            text = wording.measured(estimate.value)
        else:
            text = "no input" if case.status == "ok" else _label(case.status, 30)
        end = (estimate.high if estimate else 0, row)
        axes.annotate(text, end, (4, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(chart.series)), [_label(_bar_name(s), 36) for s in chart.series])
    padding = 0.6 + max(_FEWEST_BAR_SLOTS - len(chart.series), 0) / 2
    axes.set_ylim(len(chart.series) - 1 + padding, -padding)
    axes.set(xlabel=chart.measure.label, ylabel=_label(chart.colour_label, 18))
    axes.margins(x=0.12)
    axes.grid(axis="x")


def _height(chart: Chart) -> float:
    if chart.x:
        legend_lines = len({s.placement for s in chart.series} | {s.variant for s in chart.series})
        return max(_CHART_INCHES[1], 1.5 + 0.22 * legend_lines)
    return 1.3 + _INCHES_FOR_A_BAR * max(len(chart.series), _FEWEST_BAR_SLOTS)


def _draw(charts: list[Chart]) -> Figure:
    columns = 2 if len(charts) > 1 else 1
    rows = [charts[start : start + columns] for start in range(0, len(charts), columns)]
    heights = [max(map(_height, row)) for row in rows]
    figure = Figure(figsize=(_CHART_INCHES[0] * columns, sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(rows), columns, height_ratios=heights)
    for index, chart in enumerate(charts):
        axes = figure.add_subfigure(grid[divmod(index, columns)]).add_subplot()
        lines = (chart.title, wording.settings(chart.facet))
        axes.set_title("\n".join(_label(line, 60) for line in lines if line))
        if chart.x:
            _draw_lines(axes, chart, chart.x)
        else:
            _draw_bars(axes, chart)
    return figure


def render(charts: list[Chart], image_format: str) -> bytes:
    """One image of measured charts, two abreast. Equal charts give equal bytes."""
    image = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # An SVG keeps text as text, and the viewer finds a font for it.
        if image_format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        _draw(charts).savefig(image, format=image_format, metadata={"Date": None})
    return image.getvalue()
