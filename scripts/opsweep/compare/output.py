"""A comparison as tables for a terminal, or as JSON."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, Run
from opsweep.analysis.difference import FEWEST_REPETITIONS
from opsweep.analysis.dimensions import dimensions_of
from opsweep.analysis.measures import MILLISECONDS, Measure, best_measure
from opsweep.analysis.pairs import Pair
from opsweep.analysis.values import Value, group
from opsweep.compare.comparison import Comparison

_VERDICTS = ("faster", "slower", "same", "inconclusive", "broken", "unmeasured")
_HASH_DIGITS = 12
_MOST_MODULES_LISTED = 4


@cache
def _answer_columns(run: Run) -> list[str]:
    return [name for name in run.results.summary.columns if name.startswith("answer.")]


def _notes(pair: Pair) -> list[str]:
    notes = []
    for side, case in (("A", pair.a), ("B", pair.b)):
        notes += [f"{side} {flag}" for flag in case.flags]
    if pair.ratio and math.isinf(pair.ratio.high):
        notes.append(f"under {FEWEST_REPETITIONS} repetitions")
    shared = [n for n in _answer_columns(pair.a.run) if n in pair.a.cells and n in pair.b.cells]
    is_same_size = pair.a.get("input_rows") == pair.b.get("input_rows")
    if pair.ratio and is_same_size and pair.a.values(shared) != pair.b.values(shared):
        notes.append("answers differ")
    return notes


def _differences(comparison: Comparison) -> str:
    differences = comparison.differences()
    if not differences:
        return "Hardware and software are the same."
    modules = [name for name in differences if name.startswith("modules.")]
    hidden = modules if len(modules) > _MOST_MODULES_LISTED else []
    rows = [["differs", "A", "B"]]
    for name, values in differences.items():
        is_hash = name.startswith(("commit", "executable", "modules.", "data."))
        if name not in hidden:
            short = (v[:_HASH_DIGITS] + "-dirty" * v.endswith("-dirty") for v in values)
            rows.append([name, *(short if is_hash else values)])
    rows += [[wording.counted(len(hidden), "module"), "", ""]] * bool(hidden)
    return wording.text_table(rows, 0, 0)


def _time(case: Case, measure: Measure) -> str:
    estimate = measure.of(case)
    return wording.measured(estimate.value, 4) if estimate else case.status


@cache
def _change(name: str, *sides: Value | None) -> str:
    values = dict.fromkeys(value for value in sides if value is not None)
    return " -> ".join(wording.plain(wording.value(name, value)) for value in values)


def _table(pairs: list[Pair], comparison: Comparison) -> str:
    sides = [pair.a for pair in pairs], [pair.b for pair in pairs]
    names = list(dict.fromkeys(n for s in sides for n in dimensions_of([*dict.fromkeys(s)]).names))
    measure = best if (best := best_measure(sides[0] + sides[1])).power > 0 else MILLISECONDS
    times = (f"{side} {measure.unit}" for side in "AB")
    rows = [[*names, *times, "B/A", "interval", "verdict", ""]]
    for pair in pairs:
        row = list(map(_change, names, pair.a.values(names), pair.b.values(names)))
        row += [_time(pair.a, measure), _time(pair.b, measure), "", ""]
        if ratio := pair.ratio:
            row[-2] = f"{ratio.value:.3f}"
            row[-1] = f"{ratio.low:.3f} to {ratio.high:.3f}" if math.isfinite(ratio.high) else ""
        is_marked = not comparison.is_between_values and comparison.is_regression(pair)
        notes = ["REGRESSION"] * is_marked + _notes(pair)
        rows.append([*row, pair.verdict, ", ".join(notes)])
    return wording.text_table(rows, len(names), 4)


def _conclusion(comparison: Comparison) -> Iterator[str]:
    for letter, side in (("A", comparison.a), ("B", comparison.b)):
        if unpaired := comparison.unpaired(side):
            yield f"{wording.counted(len(unpaired), 'case')} only in {letter}."
    if by_round := sum(bool(pair.ratio and pair.ratio.rounds) for pair in comparison.pairs):
        yield f"Compared round by round: {wording.counted(by_round, 'pair')}."
    counts = Counter(pair.verdict for pair in comparison.pairs)
    verdicts = ", ".join(f"{counts[name]:,} {name}" for name in _VERDICTS if counts[name])
    count, threshold = comparison.regressions, f"{comparison.threshold * 100:g}%"
    # Two variants were never one program, so neither has regressed.
    if comparison.is_between_values:
        ending = f"B is broken or over {threshold} slower in {wording.counted(count, 'pair')}"
    else:
        ending = f"{wording.counted(count, 'regression')} past {threshold}"
    yield f"B against A: {verdicts}. {ending}."


def as_text(comparison: Comparison) -> str:
    a, b = (
        wording.printable(f"{s.name} ({s.run.processor})") for s in (comparison.a, comparison.b)
    )
    parts = [f"A: {a}\nB: {b}", _differences(comparison)]
    for title, pairs in group(comparison.pairs, lambda pair: pair.b.title).items():
        parts.append(f"{wording.printable(title)}\n{_table(pairs, comparison)}")
    return "\n\n".join([*parts, "\n".join(_conclusion(comparison))])


def _case_json(case: Case) -> dict[str, Any]:
    names = ("case", "benchmark", "operator", "variant", "status", *case.settings, "median_ms")
    return {name: case.cells.get(name) for name in names}


def _pair_json(pair: Pair, comparison: Comparison) -> dict[str, Any]:
    ratio = pair.ratio
    is_bounded = ratio is not None and math.isfinite(ratio.high)
    return {
        "a": _case_json(pair.a),
        "b": _case_json(pair.b),
        "ratio": ratio.value if ratio else None,
        "interval": [ratio.low, ratio.high] if ratio and is_bounded else None,
        "rounds": ratio.rounds if ratio else 0,
        "verdict": pair.verdict,
        "regression": comparison.is_regression(pair),
        "notes": _notes(pair),
    }


def as_json(comparison: Comparison) -> str:
    document = {
        "differences": comparison.differences(),
        "pairs": [_pair_json(pair, comparison) for pair in comparison.pairs],
        "only_in_a": [case.get("case") for case in comparison.unpaired(comparison.a)],
        "only_in_b": [case.get("case") for case in comparison.unpaired(comparison.b)],
    }
    return json.dumps(document, indent=2)
