"""Gives cases the labels of their experiment, and the names and the order that options ask for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark, placement_columns
from opsweep.analysis.dimensions import dimensions_of, setting_values
from opsweep.analysis.naming import BARE_COLUMNS, Naming, Setting
from opsweep.analysis.selection import columns_of, spelt_among, suggestion
from opsweep.analysis.values import CPU, Value, group, is_placement
from opsweep.errors import InputError, quoted


def _label_benchmark(cases: list[Case]) -> None:
    """A label names a variant if it competes with another on some workload."""
    workload = dimensions_of(cases).workload
    labelled = group(cases, lambda case: case.cells.get("label"))
    rivals = group(cases, lambda case: case.values(workload)).values()
    contests = ({case.cells.get("label") for case in some} for some in rivals)
    competing = {label for labels in contests if len(labels) > 1 for label in labels}
    for label, members in labelled.items():
        names_a_variant = label in competing and len({case.variant for case in members}) == 1
        for case in members if label else ():
            case.cells["variant" if names_a_variant else "benchmark"] = label
            case.benchmark = case.cells["benchmark"]


def _apply_labels(cases: list[Case]) -> None:
    """A case that one run has labelled has that label in the others too, so that they overlay."""
    labels = {case.get("case"): case.cells["label"] for case in cases if "label" in case.cells}
    for members in by_benchmark(cases) if labels else ():
        for case in members:
            if label := labels.get(case.get("case")):
                case.cells["label"] = label
        _label_benchmark(members)


def _partners(cases: list[Case]) -> dict[str, list[str]]:
    columns = placement_columns(cases)
    # A role means nothing once each of its columns is placed by itself.
    unused = {name for name in columns if cases[0].record.is_placed_by_column(name, columns)}
    return {
        name: [partner for partner in alike if partner not in unused] or alike
        for alike in group(columns, columns.__getitem__).values()
        for name in alike
    }


class Vocabulary:
    """The words that --rename and --order may use for these cases."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        settings = setting_values(cases)
        self._names: dict[str, set[Value | None]] = {
            name: {case.get(name) for case in cases} for name in BARE_COLUMNS
        }
        self._names |= {name: {CPU, *used} for name, used in settings.items() if is_placement(name)}
        self._swept = {name: set(used) for name, used in settings.items() if len(used) > 1}

    def values(self, word: str) -> list[Setting]:
        """`auto` is the variant, and a setting's value only where there is no such variant."""
        for columns in (self._names, self._swept):
            meant: list[Setting] = [
                (name, cell)
                for name, cells in columns.items()
                for cell in spelt_among(word, name, cells)
                if cell is not None
            ]
            # The variant `cpu` is not the placement `CPU`.
            if meant := [setting for setting in meant if setting[1] == word] or meant:
                return meant
        return []

    def _other_names(self) -> Iterator[str]:
        """Lazily, since the phases cost a reading of the samples."""
        for column in columns_of(self._cases):
            yield column
            yield from column.split(".")[1:] if is_placement(column) else ()
        for folder in dict.fromkeys(case.run.results for case in self._cases):
            yield from folder.samples["phase"].dropna().unique()

    def name(self, word: str) -> str | None:
        """The column, role or phase that a word stands for."""
        return next((name for name in self._other_names() if name.lower() == word.lower()), None)

    def unknown(self, option: str, word: str) -> InputError:
        columns = self._names | self._swept
        known = {wording.value(name, cell) for name, cells in columns.items() for cell in cells}
        hint = suggestion(word, sorted(known | set(columns)))
        return InputError(f"{option}: nothing in these results is called {quoted(word)}{hint}")


def _renamed(words: Vocabulary, renames: Sequence[tuple[str, str]]) -> Naming:
    names: dict[str, str] = {}
    values: dict[Setting, str] = {}
    for old, new in renames:
        if meant := words.values(old):
            values |= dict.fromkeys(meant, new)
        elif name := words.name(old):
            names[name] = new
        else:
            raise words.unknown("--rename", old)
    return Naming(names, values)


def _refuse_namesakes(naming: Naming, cases: list[Case]) -> None:
    for column in dict.fromkeys(column for column, _ in naming.new_values):
        cells = {case.get(column) for case in cases}
        texts = [naming.value(column, cell) for cell in cells]
        if twice := [text for text in texts if texts.count(text) > 1]:
            raise InputError(f"--rename would call two values of {column} {quoted(twice[0])}")


def _settings_called(word: str, naming: Naming, words: Vocabulary) -> list[Setting]:
    """By the name that --rename has given them, or else by their own."""
    return [s for s, name in naming.new_values.items() if name == word] or words.values(word)


def present(
    cases: list[Case],
    everything: list[Case],
    renames: Sequence[tuple[str, str]] = (),
    order: Sequence[str] = (),
) -> list[Case]:
    """Returns `cases` with their benchmarks in order. Names are looked up in `everything`, so
    that the same options serve for any --where."""
    _apply_labels(everything)
    naming = Naming()
    if renames or order:
        words = Vocabulary(everything)
        naming, places = _renamed(words, renames), dict[Setting, int]()
        for place, word in enumerate(order):
            if not (meant := _settings_called(word, naming, words)):
                raise words.unknown("--order", word)
            places |= dict.fromkeys(meant, place)
        naming = replace(naming, order=places)
    benchmarks = by_benchmark(cases)
    for members in benchmarks:
        _refuse_namesakes(naming, members)
        own = replace(naming, partners=_partners(members))
        for case in members:
            case.naming = own
    benchmarks.sort(key=lambda some: naming.order.get(("benchmark", some[0].benchmark), math.inf))
    return [case for members in benchmarks for case in members]
