"""Chooses charts from the settings that vary, so that a line never mixes two workloads.

One size is the x axis, one role's placement the colour and the variant the line style. Every
other setting that varies splits the benchmark into further charts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from opsweep.report import wording
from opsweep.report.cases import Case, Measure, Value, best_measure

_Key = TypeVar("_Key", bound=Hashable)
_Facet = frozenset[tuple[str, Value]]
_UNSET = "unset"
_COPY = "case group"
_HAS_SIZE = "has a size"


class Series(NamedTuple):
    """`placement` is None for a CPU variant."""

    variant: str
    placement: str | None


@dataclass(frozen=True)
class Chart:
    """Lines over the setting `x`, or bars where there is none."""

    title: str
    facet: dict[str, Value]
    x: str | None
    x_label: str
    colour_label: str
    measure: Measure
    series: dict[Series, list[Case]]

    @property
    def is_measured(self) -> bool:
        return any(self.measure.of(case) for cases in self.series.values() for case in cases)


@dataclass(frozen=True)
class Benchmark:
    title: str
    fixed: dict[str, Value]
    cases: list[Case]
    charts: list[Chart]


def group(cases: Iterable[Case], key: Callable[[Case], _Key]) -> dict[_Key, list[Case]]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return dict(groups)


def _colour_roles(cases: list[Case]) -> list[str]:
    """The role whose placement varies most, and those that are always placed like it."""
    placed = [case.placements for case in cases if not case.runs_on_cpu]
    roles = dict.fromkeys(role for placements in placed for role in placements)
    columns = {role: [placements.get(role) for placements in placed] for role in roles}

    def variety(column: list[str | None]) -> tuple[int, bool]:
        # A role that some variants lack does not vary for that.
        used = set(column) - {None}
        return len(used), used != {"device"}

    leader = max(columns.values(), key=variety, default=[])
    return [role for role, column in columns.items() if column == leader]


def _size_axis(cases: list[Case]) -> list[str]:
    """The size with the most values, then the sizes that walk in step with it."""
    names = dict.fromkeys(name for case in cases for name in case.settings if wording.is_size(name))
    columns = {name: [case.settings.get(name) for case in cases] for name in names}
    counts = {name: len(set(column) - {None}) for name, column in columns.items()}
    varying = [
        n for n in names if counts[n] > 1 and not any(isinstance(v, str) for v in columns[n])
    ]
    if not varying:
        return []
    x = max(reversed(varying), key=counts.__getitem__)

    def is_in_step(name: str) -> bool:
        pairs = set(zip(columns[x], columns[name], strict=True))
        return len(pairs) == len(set(columns[x])) == len(set(columns[name]))

    return [x, *(name for name in varying if name != x and is_in_step(name))]


def _x_label(sizes: list[str], cases: list[Case]) -> str:
    parts = sizes[:1]
    for name in sizes[1:]:
        pairs = sorted(
            (c.settings[sizes[0]], c.settings[name]) for c in cases if name in c.settings
        )
        if all(x == other for x, other in pairs):
            parts.append(f"= {name}")
        else:
            parts.append(f"({name} {wording.size(pairs[0][1])} to {wording.size(pairs[-1][1])})")
    return " ".join(parts)


class _Arrangement:
    """Gives each setting of one benchmark its part: axis, colour, facet or fixed."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        self._roles = _colour_roles(cases)
        self._sizes = _size_axis(cases)
        self._values: dict[str, set[Value]] = defaultdict(set)
        self._settings: dict[Case, dict[str, Value]] = {}
        for members in group(cases, self._series).values():
            self._add_series(members)
        self.fixed = {
            name: min(values) for name, values in self._values.items() if len(values) == 1
        }

    def _series(self, case: Case) -> Series:
        if case.runs_on_cpu:
            return Series(case.variant, None)
        role = self._roles[0] if self._roles else ""
        return Series(case.variant, case.placements.get(role, "device"))

    def _other_settings(self, case: Case) -> dict[str, Value]:
        settings = {name: v for name, v in case.settings.items() if name not in self._sizes}
        if self._sizes:
            settings[_HAS_SIZE] = self._sizes[0] in case.settings
        for role, placement in case.placements.items():
            if not case.runs_on_cpu and role not in self._roles:
                settings[f"placement.{role}"] = placement
        return settings

    def _add_series(self, members: list[Case]) -> None:
        given = {case: self._other_settings(case) for case in members}
        # A setting that only some cases of one series have tells two workloads apart.
        unset = {name: _UNSET for settings in given.values() for name in settings}
        seen: Counter[Hashable] = Counter()
        for case in members:
            settings: dict[str, Value] = {**unset, **given[case]}
            identity = (*settings.values(), *map(case.settings.get, self._sizes))
            seen[identity] += 1
            # Cases can differ in nothing that the summary lists, such as their data.
            self._settings[case] = settings | {_COPY: seen[identity]}
            for name, value in self._settings[case].items():
                self._values[name].add(value)

    def _facets(self) -> dict[_Facet, list[Case]]:
        def facet(case: Case) -> _Facet:
            return frozenset(s for s in self._settings[case].items() if s[0] not in self.fixed)

        groups = group(self._cases, facet)
        # A series that a setting does not apply to, such as the CPU's under a sweep of chunk
        # sizes, is shown beside each of that setting's values.
        longest = max(map(len, groups))
        partial = [key for key in groups if len(key) < longest]
        absorbed = {key for key in partial if any(key < other for other in groups)}
        return {
            key: cases + [case for part in partial if part < key for case in groups[part]]
            for key, cases in groups.items()
            if key not in absorbed
        }

    def _chart(self, title: str, key: _Facet, cases: list[Case]) -> Chart:
        values = dict(key)
        facet = {name: values[name] for name in self._values if name in values}
        facet.pop(_HAS_SIZE, None)
        x = self._sizes[0] if self._sizes else None
        if x and len({case.settings.get(x) for case in cases}) == 1:
            sizes = cases[0].settings
            facet |= {name: sizes[name] for name in self._sizes if name in sizes}
            x = None
        return Chart(
            title=title,
            facet=facet,
            x=x,
            x_label=_x_label(self._sizes, cases) if x else "",
            colour_label=f"Placement of {', '.join(self._roles)}" if self._roles else "Placement",
            measure=best_measure(cases),
            series=group(cases, self._series),
        )

    def charts(self, title: str) -> list[Chart]:
        return [self._chart(title, key, cases) for key, cases in self._facets().items()]


def arrange(cases: list[Case]) -> list[Benchmark]:
    """The benchmarks of one run. Runs are never mixed, since their machines may differ."""
    benchmarks = []
    for (name, operator), members in group(cases, lambda c: (c.benchmark, c.operator)).items():
        title = name if name == operator else f"{name} ({operator})"
        arrangement = _Arrangement(members)
        fixed = {name: v for name, v in arrangement.fixed.items() if name not in (_COPY, _HAS_SIZE)}
        benchmarks.append(Benchmark(title, fixed, members, arrangement.charts(title)))
    return benchmarks
