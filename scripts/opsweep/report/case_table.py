"""Every case in one table, which table.js sorts and filters."""

from collections import Counter
from html import escape
from itertools import starmap
from typing import Any
from xml.etree.ElementTree import Element

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.selection import columns_of
from opsweep.report.html import markup, tag

# A browser lays out ten thousand rows too slowly to type against.
_ROWS_AT_FIRST = 200
_MOST_BEFORE_RESULTS = 4
_RESULTS = (
    *("status", "flags", "median_ms", "ci_low_ms", "ci_high_ms", "gb_per_s", "share_of_limit"),
    *("rows_per_s", "min_ms", "repetitions"),
)


def _columns(swept: Counter[str], values: dict[str, set[Any]]) -> list[str]:
    """What varies and the results come first, so that they are in view without scrolling."""
    varying = [name for name, _ in swept.most_common() if name not in ("variant", "placement")]
    labels = [name for name in ("run", "gpu", "benchmark") if len(values.get(name, ())) > 1]
    rest = [
        n
        for n, used in values.items()
        if len(used) > 1 or n.startswith(("answer.", "counter.", "detail."))
    ]
    rest = [name for name in rest if name not in ("case", "message")]
    names = [
        *labels,
        "variant",
        "placement",
        *varying[:_MOST_BEFORE_RESULTS],
        *_RESULTS,
        *varying,
        *rest,
        "case",
        "message",
    ]
    return [name for name in dict.fromkeys(names) if name in values]


def _cells(name: str, column: tuple[Any, ...]) -> list[str]:
    is_measure = name.endswith(("_ms", "_per_s")) or name == "share_of_limit"

    def text(value: Any) -> str:
        if value is None or isinstance(value, str):
            return escape(value or "")
        return wording.measured(value, 4) if is_measure else wording.exact(value)

    texts = {value: f"<td>{text(value)}</td>" for value in set(column)}
    return list(map(texts.__getitem__, column))


def _row_start(index: int, case: Case) -> str:
    attributes = ' hidden=""' * (index >= _ROWS_AT_FIRST)
    if case.status != "ok" or case.flags:
        kind = "failed" if case.has_failed else "flagged" if case.flags else "aside"
        attributes += f' class="{kind}"'
    return f"<tr{attributes}>"


def case_table(cases: list[Case], swept: Counter[str]) -> list[Element]:
    """`swept` counts the cases among which each setting varies."""
    # A case's cells lie together in memory, so reading by row is several times as fast.
    every = columns_of(cases)
    by_row = (tuple(map(case.cells.get, every)) for case in cases)
    columns = dict(zip(every, zip(*by_row, strict=True), strict=True))
    # In the cells, a label may have taken the variant's place.
    columns["variant"] = tuple(case.variant for case in cases)
    names = _columns(swept, {name: set(column) - {None} for name, column in columns.items()})
    rows = zip(*(_cells(name, columns[name]) for name in names), strict=True)
    starts = starmap(_row_start, enumerate(cases))
    body = markup("tbody", (f"{s}{''.join(r)}</tr>" for s, r in zip(starts, rows, strict=True)))
    head = tag("tr", *(tag("th", tag("button", name, type="button")) for name in names))
    shown = f"{min(len(cases), _ROWS_AT_FIRST):,} of {wording.counted(len(cases), 'case')}"
    hint = "Filter: any words, or tests such as status!=ok gb_per_s>50 rows=2^20"
    return [
        tag(
            "p",
            tag("input", id="filter", type="search", placeholder=hint, aria_label=hint),
            tag("output", shown, id="count"),
            tag("button", "Show more", id="more", type="button", hidden=""),
            class_="controls",
        ),
        tag(
            "div",
            tag("table", tag("thead", head), body, id="table", data_page=str(_ROWS_AT_FIRST)),
            class_="cases",
        ),
    ]
