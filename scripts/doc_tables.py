"""Rewrites the tables of docs/performance.md from the folders in results/.

A table follows a comment `<!-- table FOLDER KEY=VALUE... -->`, with these keys:

  where    keeps the cases that pass a test, as --where does; it may be repeated
  rows     the columns whose values make the rows
  columns  the columns whose values make the table's columns
  pair     a column whose values share a cell, as in "0.75 / 1.41"
  y        what the cells hold: columns, or quotients `a/b`, with a final % for percentages
  many     what a cell shows of several cases: their `range`, their `sum`, or a `count`
  total    the name of a last row that adds up the others
  peers    a set in results/peers.csv, whose variants become further columns
  rival    the cases that `rival_ms` is taken from; by default all that are not `auto`
  file     a CSV file of the folder, to read in place of its cases
  heads    the first headings, parted by |

`derived_columns` has the columns that a case has beyond those of its summary.
"""

import re
import shlex
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, read_runs
from opsweep.analysis.difference import time_ratio
from opsweep.analysis.pairs import across_values
from opsweep.analysis.selection import select
from opsweep.analysis.values import Key, group

CHECKOUT = Path(__file__).resolve().parents[1]
PAGE = CHECKOUT / "docs/performance.md"
RESULTS = CHECKOUT / "results"
_TABLE = re.compile(r"(<!-- table (.*?) -->\n)(?:\|.*\n)*")

Record = dict[str, Any]


@cache
def cases_in(folder: str) -> list[Case]:
    return [case for case in read_runs([RESULTS / folder])[1] if case.status == "ok"]


@cache
def records_in(file: Path) -> list[Record]:
    rows = pd.read_csv(file).convert_dtypes().to_dict("records")
    return [{str(name): cell for name, cell in row.items() if cell is not None} for row in rows]


@cache
def bare_copy_gb_per_s(folder: str) -> float | None:
    return next((c.cells["gb_per_s"] for c in cases_in(folder) if c.benchmark == "link"), None)


def link_gb_per_s(case: Case, folder: str) -> float:
    """The nearest figure that there is: its own probe, the run's bare copy, or the calibration."""
    of_run = bare_copy_gb_per_s(folder) or case.run.machine["ceilings_gb_per_s"]["to_gpu"]
    return float(case.cells.get("detail.to_gpu_gb_per_s", of_run))


def derived_columns(case: Case, folder: str, rival: Case | None) -> Record:
    plain = case.cells["input_bytes"] / 1e6
    link = link_gb_per_s(case, folder)
    columns = {
        "read_ms": plain / case.run.machine["ceilings_gb_per_s"]["device_read"],
        "copy_ms": plain / link,
        "stored_copy_ms": case.cells.get("stored_bytes", case.cells["input_bytes"]) / 1e6 / link,
        "g_rows_per_s": case.cells.get("rows_per_s", 0) / 1e9,
    }
    if rival and (ratio := time_ratio(case, rival)):
        columns |= {
            "rival_ms": rival.cells["median_ms"],
            "is_within_15": ratio.value <= 1.15,
            "is_within_25": ratio.value <= 1.25,
            "is_different": ratio.verdict in ("faster", "slower"),
            "shows_5_more": 1.05 * ratio.low > 1,
            "shows_10_more": 1.1 * ratio.low > 1,
        }
    return columns


def selected(folder: str, where: list[str], rival: str | None) -> list[Record]:
    cases = select(cases_in(folder), where)
    fastest: dict[Case, Case] = {}
    if rival:
        column = re.split("!?=", rival)[0]
        pairs = across_values(cases, select(cases_in(folder), [rival]), [column])
        fastest = dict(sorted(pairs, key=lambda pair: -pair[1].cells["median_ms"]))
    return [case.cells | derived_columns(case, folder, fastest.get(case)) for case in cases]


def cell_of(records: list[Record], y: str, many: str) -> str:
    top, *bottom = names = y.removesuffix("%").split("/")
    records = [record for record in records if all(name in record for name in names)]
    if not records:
        return ""
    if isinstance(records[0][top], str):
        return ", ".join(dict.fromkeys(f"`{record[top]}`" for record in records))
    if many == "count" and not bottom:
        return f"{sum(record[top] for record in records)} of {len(records)}"
    if many == "sum":
        records = [{name: sum(record[name] for record in records) for name in names}]
    values = sorted(record[top] / (record[bottom[0]] if bottom else 1) for record in records)
    ends = values[0], values[-1]
    return wording.span(f"{v:.0%}" if y.endswith("%") else wording.measured(v) for v in ends)


def label(name: str, cell: Any) -> str:
    text = wording.plain(wording.value(name, cell)) if cell is not None else ""
    return f"`{text}`" if isinstance(cell, str) else text


def by(names: list[str], records: list[Record]) -> dict[Key, list[Record]]:
    return group(records, lambda record: tuple(map(record.get, names)))


def table(folder: str, *words: str) -> str:
    given: dict[str, list[str]] = defaultdict(list)
    for key, _, value in (word.partition("=") for word in words):
        given[key].append(value)
    spec = {key: values[-1] for key, values in given.items()}
    rows, columns, pair = (
        spec[k].split(",") if k in spec else [] for k in ("rows", "columns", "pair")
    )
    ys, many = spec.get("y", "median_ms").split(","), spec.get("many", "range")
    if "file" in spec:
        records = records_in(RESULTS / folder / spec["file"])
    else:
        rival = spec.get("rival", "variant!=auto" if "rival_ms" in spec.get("y", "") else None)
        records = selected(folder, given["where"], rival)

    # The first y is split into columns, and the others follow.
    parts = [
        (", ".join(filter(None, map(label, columns, key))), some, ys[0])
        for key, some in by(columns, records).items()
    ]
    peers = [r for r in records_in(RESULTS / "peers.csv") if r["set"] == spec.get("peers")]
    parts += [(str(name), some, "figure") for (name,), some in by(["variant"], peers).items()]
    parts += [(y, records, y) for y in ys[1:]]

    def line(first: list[str], key: Key | None) -> list[str]:
        cells = []
        for _, some, y in parts:
            own = some if key is None else by(rows, some).get(key, [])
            halves = (
                cell_of(half, y, "sum" if key is None else many) for half in by(pair, own).values()
            )
            cells.append(" / ".join(filter(None, halves)))
        return first + cells

    heads = [*rows, *(head for head, _, _ in parts)]
    named = spec["heads"].split("|") if "heads" in spec else []
    heads = [name or head for name, head in zip(named + [""] * len(heads), heads, strict=False)]
    keys = list(by(rows, records))
    if all(isinstance(cell, int | float) for key in keys for cell in key):
        keys.sort()
    lines = [line(list(map(label, rows, key)), key) for key in keys]
    lines += [line([spec["total"]], None)] if "total" in spec else []
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [heads, ["---"] * len(heads), *lines])


def with_current_tables(page: str) -> str:
    return _TABLE.sub(lambda found: found[1] + table(*shlex.split(found[2])), page)


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(__doc__)
    PAGE.write_text(with_current_tables(PAGE.read_text()))
