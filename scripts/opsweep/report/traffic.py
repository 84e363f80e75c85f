"""The bytes that the GPU's counters saw moving, beside those that the inputs name."""

from xml.etree.ElementTree import Element

from opsweep.analysis.cases import Case
from opsweep.report.html import table, tag

_MOST_ROWS = 40
_MEGABYTES = {
    "input_bytes": "Named, MB",
    "stored_bytes": "Stored, MB",
    "counter.dram_bytes": "Moved in GPU memory, MB",
    "counter.link_bytes": "Moved over the link, MB",
}


def _row(case: Case, names: list[str]) -> list[str]:
    sizes = [f"{case.cells.get(column, 0) / 1e6:,.1f}" for column in _MEGABYTES]
    hits = case.cells.get("counter.l2_hit_rate")
    return [case.name(names) or case.variant, *sizes, "" if hits is None else f"{hits:.0%}"]


def traffic(cases: list[Case], names: list[str]) -> list[Element]:
    """`names` tell the cases apart."""
    asked = [case for case in cases if case.status == "ok" and "counters" in case.settings]
    counted = [case for case in asked if "counter.dram_bytes" in case.cells]
    causes = dict.fromkeys(case.cells.get("message") for case in asked)
    notes = [f"Some cases have {cause}." for cause in causes if cause]
    if rest := counted[_MOST_ROWS:]:
        notes.append(f"The table of cases has the counters of {len(rest):,} more.")
    rows = (_row(case, names) for case in counted[:_MOST_ROWS])
    shown = table(["Case", *_MEGABYTES.values(), "L2 hits"], rows, "traffic")
    return [tag("div", shown, class_="scrolls")] * bool(counted) + [
        tag("p", note, class_="aside") for note in notes
    ]
