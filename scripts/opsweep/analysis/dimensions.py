"""What varies among cases, and which of it is the task and which the way of doing it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from opsweep.analysis.cases import CASE_GROUP, Case, leading_roles
from opsweep.analysis.values import CPU, Key, Value, group, is_placement

# These are named only where nothing else tells two cases apart.
_LAST_RESORTS = ("module_hash", "args", "expect", "timeout", CASE_GROUP)


def knob_test(cases: Iterable[Case]) -> Callable[[str], bool]:
    """Tells the settings that change how a task is done from those that change the task."""
    records = {case.record for case in cases}
    return lambda name: is_placement(name) or any(record.is_knob(name) for record in records)


def setting_values(cases: Iterable[Case]) -> dict[str, set[Value]]:
    settings = dict.fromkeys(chain.from_iterable(case.settings.items() for case in cases))
    by_name = group(settings, lambda setting: setting[0])
    return {name: {value for _, value in used} for name, used in by_name.items()}


def distinct(cases: Sequence[Case], names: Sequence[str]) -> list[Key]:
    """What the user has put first; then numbers as they rise, and words as they come."""
    chosen = cases[0].naming.order if cases else {}
    keys = list(dict.fromkeys(case.values(names) for case in cases))
    places = [
        {value: place for place, value in enumerate(dict.fromkeys(column))}
        for column in zip(*keys, strict=True)
    ]

    def order(name: str, value: Value | None, place: dict[Value | None, int]) -> tuple[int, float]:
        if (name, value) in chosen:
            return -1, chosen[name, value]
        if isinstance(value, int | float):
            return 1, value
        return (2, 0) if value == CPU else (0, place[value])

    return sorted(keys, key=lambda key: list(map(order, names, key, places)))


def needed_beside(cases: list[Case], given: Sequence[str], candidates: Iterable[str]) -> list[str]:
    """Those of the candidates that tell cases apart which the names before them do not."""
    alike = list(group(cases, lambda case: case.values(given)).values())
    needed = []
    for name in candidates:
        alike = [members for members in alike if len(members) > 1]
        parts = [part for members in alike for part in _by_value(members, name)]
        if len(parts) > len(alike):
            needed.append(name)
        alike = parts
    return needed


def _by_value(cases: list[Case], name: str) -> Iterable[list[Case]]:
    return group(cases, lambda case: case.get(name)).values()


def follows(cases: list[Case], leader: Sequence[str], name: str) -> bool:
    return not needed_beside(cases, leader, [name])


@dataclass(frozen=True)
class Dimensions:
    """Together with the run, these names tell every case of a benchmark from every other."""

    workload: list[str]
    methods: list[str]  # Of the placement and the variant, those that vary.
    knobs: list[str]
    fixed: dict[str, Value]

    @property
    def contender(self) -> list[str]:
        return self.methods + self.knobs

    @property
    def names(self) -> list[str]:
        return self.workload + self.contender


def _methods(cases: list[Case]) -> list[str]:
    sides = group(cases, lambda case: case.runs_on_cpu)
    has_variants = any(len({c.cells["variant"] for c in side}) > 1 for side in sides.values())
    has_placements = len({case.cells["placement"] for case in sides.get(False, [])}) > 1
    needs_placement = has_placements or (len(sides) > 1 and not has_variants)
    # A bare placement is understood as that of all the inputs, so any other needs its role.
    roles = leading_roles(cases)
    inputs = {name for placing in {case.placing for case in cases} for name in placing.inputs}
    placement = roles[0] if roles and not inputs <= set(roles) else "placement"
    return [placement] * needs_placement + ["variant"] * has_variants


def dimensions_of(cases: list[Case]) -> Dimensions:
    values = {n: used for n, used in setting_values(cases).items() if n not in _LAST_RESORTS}
    methods, is_knob = _methods(cases), knob_test(cases)
    swept = [name for name, used in values.items() if len(used) > 1]
    workload = [name for name in swept if not is_knob(name)]
    # A setting with one value still counts if some cases have it and their twins do not.
    others = [*filter(is_knob, swept), *(name for name in values if name not in swept)]
    needed = needed_beside(cases, ["run", *methods, *workload], [*others, *_LAST_RESORTS])
    return Dimensions(
        workload=workload + [name for name in needed if not is_knob(name)],
        methods=methods,
        knobs=list(filter(is_knob, needed)),
        fixed={name: min(values[name]) for name in others if name not in (*swept, *needed)},
    )


def _lacks(cases: list[Case], name: str) -> bool:
    value, *others = {case.get(name) for case in cases}
    is_open = value in (None, CPU) or (value == "auto" and knob_test(cases)(name))
    return is_open and not others and name != "placement"


def _without(lacking: Sequence[bool], key: Key) -> Key:
    return tuple(value for value, lacks in zip(key, lacking, strict=True) if not lacks)


def split(
    cases: list[Case], names: Sequence[str], series: Sequence[str], shown_by: Sequence[str]
) -> dict[Key, list[Case]]:
    """Group by `names`. A series that lacks a setting, or tunes it by itself, joins the group of
    each of that setting's values, as the CPU's does under a sweep of chunk sizes; but only where
    `shown_by` tells it from those who are there."""
    groups: dict[Key, list[Case]] = {key: [] for key in distinct(cases, names)}
    guests: dict[tuple[Key, tuple[bool, ...]], list[Case]] = {}
    for members in group(cases, lambda case: case.values(series)).values():
        lacking = tuple(_lacks(members, name) for name in names)
        for case in members:
            key = case.values(names)
            (guests.setdefault((key, lacking), []) if any(lacking) else groups[key]).append(case)
    alike = {
        lacks: group(groups, partial(_without, lacks)) for lacks in {mask for _, mask in guests}
    }
    for (own, lacking), members in sorted(guests.items(), key=lambda guest: sum(guest[0][1])):
        taken = {case.values(shown_by) for case in members}
        hosts = [
            key
            for key in alike[lacking][_without(lacking, own)]
            if groups[key] and taken.isdisjoint(case.values(shown_by) for case in groups[key])
        ]
        for key in hosts or [own]:
            groups[key] += members
    return {key: members for key, members in groups.items() if members}
