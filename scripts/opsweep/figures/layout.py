"""Gives each thing that varies its part in a figure, so that a point is always one case."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark, leading_roles
from opsweep.analysis.dimensions import (
    Dimensions,
    dimensions_of,
    distinct,
    follows,
    knob_test,
    needed_beside,
    split,
)
from opsweep.analysis.measures import Measure, best_measure
from opsweep.analysis.naming import Naming
from opsweep.analysis.values import Key, group, is_placement

ANY_SIZE = "size"
_FEWEST_POINTS_IN_A_LINE = 3
_MOST_SERIES_OF_A_SETTING = 6
_MOST_BARS = 24


@dataclass(frozen=True)
class Request:
    """What the user has chosen. The rest is chosen from the data."""

    kind: str | None = None
    x: list[str] = field(default_factory=list)
    series: list[str] = field(default_factory=list)
    facet: list[str] = field(default_factory=list)
    measure: Measure | None = None


@dataclass(frozen=True)
class Panel:
    """`kind` is lines, bars, hbars, heat or phases. A heat map has its series down the side."""

    kind: str
    benchmark: str
    facet: str
    x: list[str]
    series: list[str]
    measure: Measure
    cases: list[Case]

    @property
    def naming(self) -> Naming:
        return self.cases[0].naming

    @property
    def is_measured(self) -> bool:
        return any(self.measure.of(case) for case in self.cases)


def numbers_of(cases: list[Case], name: str) -> list[float]:
    return [value for (value,) in distinct(cases, [name]) if isinstance(value, int | float)]


def is_continuous(cases: list[Case], x: Sequence[str], series: Sequence[str]) -> bool:
    """Whether a line along `x` means anything. A series with no number there is drawn level."""
    if not x or len(numbers_of(cases, x[0])) < 2:
        return False
    for members in group(cases, lambda case: case.values(series)).values():
        values = distinct(members, x[:1])
        if len(values) > 1 and len(numbers_of(members, x[0])) < len(values):
            return False
    numbered = [case for case in cases if isinstance(case.get(x[0]), int | float)]
    return all(follows(numbered, x[:1], n) and follows(numbered, [n], x[0]) for n in x[1:])


def _line_axis(cases: list[Case], free: list[str], series: list[str], fewest: int) -> list[str]:
    """The size, or else the number, with the most values; then what walks in step with it."""
    counts = {name: len(numbers_of(cases, name)) for name in free}
    long_enough = [name for name in reversed(free) if counts[name] >= fewest]
    for name in sorted(long_enough, key=lambda n: (not wording.is_size(n), -counts[n])):
        others = [other for other in free if other != name]
        x = [name, *(n for n in others if follows(cases, [name], n) or follows(cases, [n], name))]
        if is_continuous(cases, x, series):
            return x
    return []


def _chosen_x(
    cases: list[Case], request: Request, dimensions: Dimensions, series: list[str]
) -> list[str]:
    taken = request.series + request.facet
    taken += leading_roles(cases) if "placement" in taken else []
    free = [name for name in dimensions.workload + dimensions.knobs if name not in taken]
    if request.x == [ANY_SIZE]:
        sizes = [name for name in free if wording.is_size(name)]
        in_step = _line_axis(cases, sizes, series, 2)
        return in_step or sizes or [n for n in dimensions.fixed if wording.is_size(n)]
    if request.x:
        along = [n for n in dimensions.workload if n in free and n not in request.x]
        is_number = len(numbers_of(cases, request.x[0])) > 1
        return request.x + [n for n in along if is_number and follows(cases, request.x, n)]
    fewest = 2 if request.kind in ("lines", "heat") else _FEWEST_POINTS_IN_A_LINE
    if line := _line_axis(cases, free, series, fewest):
        return line
    x = [name for name in dimensions.workload if name not in taken]
    x = x or [name for name in dimensions.contender if name not in taken]
    bars = len(distinct(cases, [*x, *series]))
    while len(x) > 1 and bars > _MOST_BARS:
        x.remove(min(x, key=lambda name: (len(distinct(cases, [name])), -x.index(name))))
        bars = len(distinct(cases, [*x, *series]))
    return x


def _benchmark_panels(cases: list[Case], request: Request) -> list[Panel]:
    dimensions, is_knob = dimensions_of(cases), knob_test(cases)
    runs = ["run"] if len(distinct(cases, ["run"])) > 1 else []
    natural = [name for name in dimensions.methods + runs if name not in request.facet]
    x = _chosen_x(cases, request, dimensions, request.series or natural)
    named = [*x, *request.series, *request.facet]
    synonyms = ["placement", *leading_roles(cases)]
    if set(named) & set(synonyms):
        named += synonyms
    if "gpu" in named and not needed_beside(cases, ["gpu"], runs):
        named.append("run")
    # With --series given, whatever would add lines makes panels instead.
    series = request.series + [
        name
        for name in natural
        if name not in named and (not request.series or follows(cases, request.series, name))
    ]
    rest = [name for name in dimensions.names + runs if name not in named + series]
    if series == ["variant"] and len(rest) == 1 and is_knob(rest[0]) and not request.series:
        # A few tunings of one variant are best seen beside its rivals.
        is_few = len(distinct(cases, series + rest)) <= _MOST_SERIES_OF_A_SETTING
        series += rest * (is_few and not is_placement(rest[0]))
    if not series and rest and x:
        fewest = min(rest, key=lambda name: len(distinct(cases, [name])))
        if request.kind == "heat" or len(distinct(cases, [fewest])) <= _MOST_SERIES_OF_A_SETTING:
            series = [fewest]
    given = [*x, *series, *request.facet]
    facet = request.facet + [
        name
        for name in rest
        if name not in given and not (is_knob(name) and follows(cases, given, name))
    ]
    facet += needed_beside(cases, given + facet, dimensions.names + runs)
    is_long = bool(request.x) or len(distinct(cases, x)) >= _FEWEST_POINTS_IN_A_LINE
    measure = request.measure or best_measure(cases)
    methods = [name for name in dimensions.methods if name not in facet]
    shown = [name for name in facet if name not in ("benchmark", "operator")]
    panels = []
    for key, members in split(cases, shown, methods, x + series).items():
        kind = request.kind or (
            "lines" if is_long and is_continuous(members, x, series) else "bars"
        )
        title = cases[0].naming.settings(shown, key)
        panels.append(Panel(kind, cases[0].title, title, x, series, measure, members))
    # One legend serves them all, so a few lines among many bars are drawn as bars.
    if 2 * sum(panel.kind == "bars" for panel in panels) > len(panels):
        return [replace(panel, kind="bars") for panel in panels]
    return panels


def _across_benchmarks(cases: list[Case], request: Request) -> list[Panel]:
    """The user has put the benchmarks side by side, so what differs between them is no facet."""
    given = [*request.x, *request.series, *request.facet]
    within = [dimensions_of(members) for members in by_benchmark(cases)]
    names = ["benchmark", "operator", "run", *(n for d in within for n in d.methods + d.names)]
    rest = needed_beside(cases, given, names)
    series = request.series or [n for n in rest if is_placement(n) or n in ("variant", "run")]
    facet = request.facet + [name for name in rest if name not in series]
    measure = request.measure or best_measure(cases)
    panels = []
    alike = group(cases, lambda case: case.values(facet))
    for members in map(alike.__getitem__, distinct(cases, facet)):
        kind = request.kind or ("lines" if is_continuous(members, request.x, series) else "bars")
        title = members[0].name(facet)
        panels.append(Panel(kind, "", title, request.x, series, measure, members))
    return panels


def arrange(cases: list[Case], request: Request) -> list[Panel]:
    """A panel for each benchmark, and for each value of what is neither x nor a series."""
    if {"benchmark", "operator"} & {*request.x, *request.series}:
        if request.x in ([], [ANY_SIZE]):
            x = _benchmark_panels(by_benchmark(cases)[0], replace(request, series=[]))[0].x
            request = replace(request, x=x)
        return _across_benchmarks(cases, request)
    return [
        panel for members in by_benchmark(cases) for panel in _benchmark_panels(members, request)
    ]


def axis_label(panel: Panel, names: Sequence[str]) -> str:
    roles = leading_roles(panel.cases)
    is_short = 0 < len(roles) < 3 and "placement" not in panel.naming.new_names
    return ("; " if any(map(is_placement, names)) else ", ").join(
        panel.naming.heading(roles[0] if name == "placement" and is_short else name)
        for name in names
    )


def category_labels(panel: Panel, names: Sequence[str]) -> dict[Key, str]:
    """In their order. The axis names the settings, so their values stand bare."""
    keys = distinct(panel.cases, names)
    naming = panel.naming.side_by_side(names, keys)
    values = {
        key: [
            "-" if cell is None else naming.value(name, cell)
            for name, cell in zip(names, key, strict=True)
        ]
        for key in keys
    }
    # Commas cannot part numbers such as 262,144.
    separator = "; " if any("," in text for texts in values.values() for text in texts) else ", "
    return {key: separator.join(texts) for key, texts in values.items()}
