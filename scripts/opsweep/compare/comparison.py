"""Picks the two sides that the options name, and pairs their cases."""

import argparse
from dataclasses import dataclass
from functools import cached_property

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, Run, read_runs
from opsweep.analysis.machines import build_facts, machine_facts
from opsweep.analysis.pairs import Pair, across_runs, across_values, pair_of, with_roles
from opsweep.analysis.selection import cells_spelt, column_named, select
from opsweep.errors import InputError


@dataclass(frozen=True)
class Side:
    name: str
    run: Run
    cases: list[Case]


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    pairs: list[Pair]
    threshold: float
    is_between_values: bool

    def is_regression(self, pair: Pair) -> bool:
        if not pair.ratio:
            return pair.verdict == "broken"
        return pair.ratio.value > 1 + self.threshold and pair.ratio.is_slower_among(len(self.pairs))

    @cached_property
    def regressions(self) -> int:
        return sum(map(self.is_regression, self.pairs))

    def unpaired(self, side: Side) -> list[Case]:
        paired = {pair.a if side is self.a else pair.b for pair in self.pairs}
        return [case for case in side.cases if case not in paired]

    def differences(self) -> dict[str, tuple[str, str]]:
        """In hardware and software. Ceilings are measurements, and differ every time."""
        a, b = (machine_facts(s.run) | build_facts(s.run) for s in (self.a, self.b))
        return {
            name: (a.get(name, "-"), b.get(name, "-"))
            for name in a | b
            if a.get(name) != b.get(name) and not name.startswith("ceilings")
        }


def _side(name: str, cases: list[Case]) -> Side:
    runs = list(dict.fromkeys(case.run for case in cases))
    if not runs:
        raise InputError(f"{name} has no case to compare")
    if len(runs) > 1:
        gpus = wording.listed([run.processor for run in runs])
        raise InputError(f"{name} was measured on {gpus}; choose one with --where gpu=NAME")
    return Side(name, runs[0], cases)


def compare(arguments: argparse.Namespace) -> Comparison:
    if not (arguments.b or arguments.between):
        raise InputError("give a second folder, or two variants with --variants a,b")
    folders = [arguments.a, arguments.b or arguments.a]
    runs, everything = read_runs(folders)
    cases = select(everything, arguments.where)
    first = [case for case in cases if case.run.results is runs[0].results]
    second = [case for case in cases if case.run.results is runs[-1].results]
    names = list(map(str, folders))
    ignored = [column_named(name, cases) for name in arguments.ignore]
    if arguments.between:
        column, *words = arguments.between
        column = column_named(column, cases)
        first, second = (
            [case for case in side if case.get(column) in meant]
            for side, word in zip((first, second), words, strict=True)
            for meant in [cells_spelt(word, column, side or cases)]
        )
        names = [f"{name}, {column}={word}" for name, word in zip(names, words, strict=True)]
        ignored.append(column)
    a, b = _side(names[0], first), _side(names[1], second)
    match = across_values if arguments.between else across_runs
    matches = sorted(match(first, second, with_roles(ignored, cases)), key=lambda m: m[1].row)
    pairs = [pair_of(*cases, arguments.noise) for cases in matches]
    if not pairs:
        raise InputError(
            f"no case of {a.name} has a counterpart in {b.name}; --ignore COLUMN pairs cases "
            "that differ in a setting"
        )
    if all(pair.verdict == "unmeasured" for pair in pairs):
        raise InputError("no pair of cases was measured on both sides")
    return Comparison(a, b, pairs, arguments.threshold, bool(arguments.between))
