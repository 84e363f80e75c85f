"""Every case in one table, which table.js sorts and filters."""

from collections import Counter
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark
from opsweep.analysis.dimensions import dimensions_of
from opsweep.report.html import tag

# A browser lays out ten thousand rows too slowly to type against.
_ROWS_AT_FIRST = 200
_MOST_BEFORE_RESULTS = 4
_RESULTS = (
    *("status", "flags", "median_ms", "ci_low_ms", "ci_high_ms", "gb_per_s", "share_of_limit"),
    *("rows_per_s", "min_ms", "repetitions"),
)


def _columns(cases: list[Case]) -> list[str]:
    """What varies and the results come first, so that they are in view without scrolling."""
    values: dict[str, set[Any]] = {}
    for case in cases:
        for name, value in case.cells.items():
            values.setdefault(name, set()).add(value)
    swept = Counter(
        n for some in by_benchmark(cases) for n in dimensions_of(some).names for _ in some
    )
    varying = [name for name, _ in swept.most_common() if name not in ("variant", "placement")]
    labels = [name for name in ("run", "gpu", "benchmark") if len(values.get(name, ())) > 1]
    rest = [
        n for n, used in values.items() if len(used) > 1 or n.startswith(("answer.", "detail."))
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


def _text(name: str, value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    is_measure = name.endswith(("_ms", "_per_s")) or name == "share_of_limit"
    return wording.measured(value, 4) if is_measure else wording.exact(value)


def case_table(cases: list[Case]) -> list[Element]:
    names = _columns(cases)
    body = tag("tbody")
    for index, case in enumerate(cases):
        row = SubElement(body, "tr", {"hidden": ""} if index >= _ROWS_AT_FIRST else {})
        if case.status != "ok" or case.flags:
            row.set("class", "failed" if case.has_failed else "flagged" if case.flags else "aside")
        for name in names:
            SubElement(row, "td").text = _text(name, case.cells.get(name))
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
