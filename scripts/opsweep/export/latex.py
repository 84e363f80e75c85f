"""A `tabular` for each benchmark: workloads down the side, and their contenders across."""

import re
from collections.abc import Iterator

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark, group
from opsweep.analysis.dimensions import dimensions_of, distinct, needed_beside, split
from opsweep.analysis.measures import Measure, best_measure, measure_of_column
from opsweep.analysis.ranking import rankings
from opsweep.analysis.selection import column_named

_MOST_COLUMNS = 6
_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # In braces, since a row that starts with one would be read as an option of the row above.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "µ": r"\textmu{}",
}


def _escaped(text: str) -> str:
    safe = "".join(_ESCAPES.get(character, character) for character in wording.printable(text))
    return wording.plain(re.sub("-(?=-)", "-{}", safe), r"\textsuperscript{{{}}}")


def _cell(case: Case | None, measure: Measure, winners: set[Case]) -> str:
    estimate = measure.of(case) if case else None
    if not (case and estimate):
        return rf"\textit{{{_escaped(case.status)}}}" if case and case.status != "ok" else "--"
    text = wording.measured(estimate.value)
    text = rf"\textbf{{{text}}}" if case in winners else text
    if measure.power and estimate.high > estimate.low:
        arm = max(estimate.high - estimate.value, estimate.value - estimate.low)
        decimals = len(wording.measured(estimate.value).partition(".")[2])
        text += rf" {{\scriptsize$\pm${max(arm, 10**-decimals):,.{decimals}f}}}"
    return text + r"\textsuperscript{\dag}" * case.is_unverified


def _line(cells: list[str]) -> str:
    return "  " + " & ".join(cells) + r" \\"


def _tabular(cases: list[Case], column: str | None, series: list[str] | None) -> Iterator[str]:
    dimensions = dimensions_of(cases)
    measure = measure_of_column(column) if column else best_measure(cases)
    if series is None:
        choices: tuple[list[str], ...] = (dimensions.methods, dimensions.methods[-1:], [])
        series = next(names for names in choices if len(distinct(cases, names)) <= _MOST_COLUMNS)
        series = series if set(dimensions.names) - set(series) else []
    others = [name for name in dimensions.contender if name not in series]
    side = [name for name in dimensions.workload if name not in series]
    side += needed_beside(cases, series + side, others)
    contests = rankings(cases, dimensions, best_measure(cases)) if measure.power else []
    winners = {r.cases[0] for r in contests if len(r.leaders) == 1 and r.runner_up}
    heads = distinct(cases, series)
    width = len(side) + len(heads)

    fixed = wording.settings(list(dimensions.fixed), list(dimensions.fixed.values()))
    yield f"% {wording.plain(wording.printable(f'{cases[0].title}: {fixed}'))}"
    yield rf"\begin{{tabular}}{{{'l' * len(side)}{'r' * len(heads)}}}"
    yield r"  \toprule"
    title = _escaped(f"{cases[0].title} on {cases[0].run.processor}")
    yield _line([rf"\multicolumn{{{width}}}{{l}}{{{title}}}"])
    if series:
        yield _line(
            [""] * len(side) + [rf"\multicolumn{{{len(heads)}}}{{c}}{{{_escaped(measure.label)}}}"]
        )
    names = [wording.settings(series, head) or measure.label for head in heads]
    yield _line(list(map(_escaped, side + names)))
    yield r"  \midrule"
    for key, members in split(cases, side, series, series).items():
        row = {case.values(series): case for case in members}
        labels = [
            "--" if v is None else _escaped(wording.value(n, v))
            for n, v in zip(side, key, strict=True)
        ]
        yield _line(labels + [_cell(row.get(head), measure, winners) for head in heads])
    yield r"  \bottomrule"
    if any(case.is_unverified for case in cases):
        yield _line([rf"\multicolumn{{{width}}}{{l}}{{\scriptsize\dag{{}} unverified}}"])
    yield r"\end{tabular}"


def latex_tables(cases: list[Case], column: str | None, series: list[str] | None) -> str:
    column = column_named(column, cases) if column else None
    series = [column_named(name, cases) for name in series] if series else None
    tables = [
        "\n".join(_tabular(members, column, series))
        for of_run in group(cases, lambda case: case.run).values()
        for members in by_benchmark(of_run)
    ]
    note = (
        "% Needs \\usepackage{booktabs}. Cells are medians, with their 95% intervals.\n"
        "% Bold is the fastest for its workload, where the lead is beyond noise.\n"
    )
    return note + "\n\n\\medskip\n".join(tables) + "\n"
