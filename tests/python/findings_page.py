"""A benchmark's findings as a reader sees them."""

from typing import NamedTuple

from opsweep.analysis.cases import read_runs
from opsweep.analysis.presentation import present
from opsweep.analysis.wording import TIMES
from opsweep.report.findings import findings


class Said(NamedTuple):
    """A row maps headings to the lines of their cells. `each` is the table of every workload."""

    rows: list[dict]
    each: list[dict]
    sentences: list[str]


def _lines(element):
    return [text.replace(TIMES, "x") for text in element.itertext()]


def _rows(table):
    head, *body = table.iter("tr")
    names = [cell.text for cell in head]
    rows, is_overall = [], True
    for row in body:
        if row[0].tag == "th":
            is_overall = is_overall and not row[0].text.startswith("With less")
        else:
            rows.append(dict(zip(names, map(_lines, row), strict=True)) | {"overall": is_overall})
    return rows


def read_findings(folder):
    cases = read_runs([folder])[1]
    elements = list(findings(present(cases, cases)))
    tables = [_rows(table) for element in elements for table in element.iter("table")]
    sentences = ["".join(_lines(element)) for element in elements if element.tag == "p"]
    return Said(tables[0] if tables else [], tables[1] if tables[1:] else [], sentences)
