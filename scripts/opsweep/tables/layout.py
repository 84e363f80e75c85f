"""Where the table is in a text file: its separator, its names and its first row."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from opsweep.errors import InputError, quoted
from opsweep.tables.dates import looks_like_date
from opsweep.tables.numbers import looks_like_number
from opsweep.tables.options import SEPARATORS, Options
from opsweep.tables.tpch import tpch_names

LONGEST_LINE = 2**21
_LINES_THAT_CHOOSE_THE_SEPARATOR = 500


class Dialect(NamedTuple):
    separator: str
    has_quotes: bool


class Row(NamedTuple):
    first_line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    names: list[str]
    lines_above_data: int
    sample: list[list[str]]
    notes: list[str]


def split_rows(lines: list[str], dialect: Dialect, skip: int = 0) -> list[Row]:
    """The rows that are not empty, with trimmed cells and line numbers from 1."""
    csv.field_size_limit(LONGEST_LINE)
    if dialect.separator == " ":
        lines = [line.strip() + "\n" for line in lines]
    reader = csv.reader(
        lines[skip:],
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    rows, first_line = [], skip + 1
    for cells in reader:
        if any(trimmed := [cell.strip() for cell in cells]):
            rows.append(Row(first_line, trimmed))
        first_line = skip + reader.line_num + 1
    return rows


def _is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def _usual_width(rows: list[Row]) -> int:
    # Counted from the end, so that in a tie the data outvotes the titles.
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def _find_dialect(path: Path, lines: list[str], options: Options) -> Dialect:
    def dialect(separator: str) -> Dialect:
        # A .tbl file never quotes, so a quote in it is part of the text.
        return Dialect(separator, not (separator == "|" and ".tbl" in path.name.lower()))

    def fit(separator: str) -> tuple[bool, int]:
        rows = split_rows(sample, dialect(separator))
        width = _usual_width(rows) if rows else 0
        if width < 2:
            return False, 0
        even = [row for row in rows if len(row.cells) == width]
        # Spaces abound in titles and text, so they count only when nothing else splits the rows.
        return separator != " ", len(even)

    if options.separator:
        return dialect(options.separator)
    sample = lines[options.skip :][:_LINES_THAT_CHOOSE_THE_SEPARATOR]
    if sample and (declared := re.fullmatch(r"sep=([\t|;,])\s*", sample[0])):
        return dialect(declared[1])
    best = max(SEPARATORS.values(), key=fit)
    return dialect(best if fit(best)[1] else ",")


def _is_remark(row: Row, dialect: Dialect) -> bool:
    """A comment line, or the line that tells Excel the separator."""
    line = dialect.separator.join(row.cells)
    return line.startswith(("# ", "sep=")) or line == "#"


def _find_header(rows: list[Row], width: int) -> int | None:
    """The index of the row that names every column, unless data comes first."""
    body = rows[len(rows) // 2 :]
    filled = {i for row in body for i, cell in enumerate(row.cells[:width]) if cell}
    for index, row in enumerate(rows):
        named = {i for i, cell in enumerate(row.cells) if cell}
        # Data frames leave the column of row labels unnamed.
        spans_the_table = filled - {0} <= named and max(named) < width
        if _is_value(row.cells[0]) or (spans_the_table and any(map(_is_value, row.cells))):
            return None
        if spans_the_table:
            return index
    return None


def _width_without_closing_separator(rows: list[Row], width: int) -> int:
    closed = width > 1 and not any(any(row.cells[width - 1 :]) for row in rows)
    return width - 1 if closed else width


def _names_for_headerless(path: Path, first: Row, width: int, notes: list[str]) -> list[str]:
    if names := tpch_names(path, first.cells[:width]):
        notes.append("the columns are named as in TPC-H; --names gives them others")
        return names
    raise InputError(
        f"found no header that names all {width} columns: line {first.first_line} starts with "
        f"{quoted(first.cells[0])}. Name them with --names a,b,...; --skip N drops lines above "
        "the table, and --separator says what divides the cells"
    )


def find_layout(path: Path, lines: list[str], options: Options) -> Layout:
    """Work out the layout from the first `lines` of the file."""
    dialect = _find_dialect(path, lines, options)
    rows = split_rows(lines, dialect, options.skip)
    while rows and _is_remark(rows[0], dialect):
        del rows[0]
    if not rows:
        raise InputError("the file has no rows")

    notes: list[str] = []
    cells_in_a_row = _usual_width(rows)
    width = _width_without_closing_separator(rows, cells_in_a_row)
    if options.names:
        names = options.names
        if len(names) not in (width, cells_in_a_row):
            raise InputError(f"--names gives {len(names)} names, but the rows have {width} cells")
        repeats_names = [c.lower() for c in rows[0].cells[: len(names)]] == [
            n.lower() for n in names
        ]
        data = rows[1:] if repeats_names else rows
    elif (header := _find_header(rows, cells_in_a_row)) is not None:
        given = (rows[header].cells + [""] * width)[:width]
        names = [name or f"column{number}" for number, name in enumerate(given, start=1)]
        data = rows[header + 1 :]
        if header:
            notes.append(f"ignored what is above the header on line {rows[header].first_line}")
    else:
        names, data = _names_for_headerless(path, rows[0], width, notes), rows

    lines_above_data = data[0].first_line - 1 if data else len(lines)
    return Layout(dialect, names, lines_above_data, [row.cells for row in data], notes)
