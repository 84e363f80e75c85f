"""Finds each case's counterpart on the other side."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from operator import methodcaller

from opsweep.analysis.cases import CASE_GROUP, Case, by_benchmark, leading_roles, unshared_burdens
from opsweep.analysis.difference import Ratio, time_ratio
from opsweep.analysis.dimensions import knob_test, setting_values
from opsweep.analysis.measures import time_measure
from opsweep.analysis.values import CPU, group

_LABELS = ("benchmark", "operator", "variant", CASE_GROUP)
# An edited module is still its own counterpart, and a timeout changes no time.
_NEVER_MATCHED = ("module_hash", "timeout")


@dataclass(frozen=True)
class Pair:
    a: Case
    b: Case
    ratio: Ratio | None

    @property
    def verdict(self) -> str:
        if self.ratio:
            return self.ratio.verdict
        return "broken" if self.a.status == "ok" and self.b.has_failed else "unmeasured"


def pair_of(a: Case, b: Case, noise: float | None = None) -> Pair:
    return Pair(a, b, time_ratio(b, a, time_measure([a, b]), noise))


def _alike(
    first: list[Case], second: list[Case], ignored: Collection[str]
) -> Iterator[tuple[Case, Case]]:
    """The pairs that agree in every setting that both have."""
    others = group(second, lambda case: tuple(case.settings))
    for own_names, cases in group(first, lambda case: tuple(case.settings)).items():
        for other_names, candidates in others.items():
            shared = (*_LABELS, *(name for name in own_names if name in other_names))
            names = [name for name in shared if name not in (*ignored, *_NEVER_MATCHED)]
            swept = [name for name in shared if name in ignored]
            index = group(candidates, methodcaller("values", names))
            for key, own in group(cases, methodcaller("values", names)).items():
                counterparts = index.get(key, [])
                # An ignored setting that both sides sweep is taken step by step.
                is_in_step = len(own) == len(counterparts) and all(
                    len({case.values(swept) for case in side}) == len(side)
                    for side in (own, counterparts)
                )
                yield from (
                    zip(own, counterparts, strict=True)
                    if is_in_step
                    else product(own, counterparts)
                )


def with_roles(names: Collection[str], cases: list[Case]) -> list[str]:
    """Adds the columns that `placement` stands for."""
    benchmarks = by_benchmark(cases) if "placement" in names else []
    return [*names, *(role for members in benchmarks for role in leading_roles(members))]


def across_runs(
    first: list[Case], second: list[Case], ignored: Collection[str] = ()
) -> list[tuple[Case, Case]]:
    """By id. That holds the data's hash, so only an edited module or `ignored` may part the ids."""
    by_id = {case.get("case"): case for case in second}
    pairs = [(a, by_id.pop(a.get("case"))) for a in first if a.get("case") in by_id]
    paired = {a for a, _ in pairs}
    rest = [a for a in first if a not in paired and (ignored or "module_hash" in a.settings)]
    return pairs + list(_alike(rest, list(by_id.values()), ignored))


def across_values(
    first: list[Case], second: list[Case], ignored: Sequence[str]
) -> list[tuple[Case, Case]]:
    """For sides that differ in the columns `ignored`. A knob that one side holds still need not
    agree, so a baseline meets every tuning of its rival. But a case whose table is on the host
    does not meet one that has no table."""
    # A label or the CPU stands for a variant.
    if "label" in ignored or any(CPU in case.values(ignored) for case in first + second):
        ignored = [*ignored, "variant"]
    labels = [name for name in ("benchmark", "operator") if name not in ignored]
    others = group(second, lambda case: case.values(labels))
    pairs: list[tuple[Case, Case]] = []
    for key, cases in group(first, lambda case: case.values(labels)).items():
        sides = cases, others.get(key, [])
        values = [item for side in sides for item in setting_values(side).items()]
        is_knob = knob_test(cases)
        still = [name for name, used in values if is_knob(name) and len(used) == 1]
        alike = _alike(*sides, [*ignored, *still])
        if set(unshared_burdens(chain(*sides))) - set(ignored):
            alike = (pair for pair in alike if set(unshared_burdens(pair)) <= set(ignored))
        pairs += alike
    return pairs
