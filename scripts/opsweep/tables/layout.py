"""Where the table is in a text file: its names and its first row."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from opsweep.errors import InputError, quoted
from opsweep.tables.benchmarks import benchmark_names
from opsweep.tables.dates import looks_like_moment
from opsweep.tables.dialect import Dialect, Row, split_rows
from opsweep.tables.numbers import looks_like_number, spells_null
from opsweep.tables.options import Options


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    names: list[str]
    lines_above_data: int
    first_rows: list[list[str]]
    notes: list[str]


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_moment(cell)


def _rows(lines: list[str], dialect: Dialect, skip: int) -> list[Row]:
    """The rows below any comments and Excel's separator line, with trimmed cells."""
    if dialect.separator == " ":
        lines = [line.strip() + "\n" for line in lines]
    rows: list[Row] = []
    for first_line, cells in split_rows(lines, dialect, skip + 1):
        trimmed = [cell.strip() for cell in cells]
        if rows or not re.match(r"# |#$|sep=", dialect.separator.join(trimmed)):
            rows.append(Row(first_line, trimmed))
    return rows


def _usual_width(rows: list[Row]) -> int:
    # Counted from the end, so that in a tie the data outvotes the titles.
    widths = Counter(len(row.cells) for row in reversed(rows))
    return max(widths, key=widths.__getitem__, default=0)


def _find_header(rows: list[Row], width: int) -> int | None:
    """The index of the row that names every column, unless data comes first."""
    body = rows[len(rows) // 2 :]
    filled = {i for row in body for i, cell in enumerate(row.cells[:width]) if cell}
    for index, row in enumerate(rows):
        named = {i for i, cell in enumerate(row.cells) if cell}
        # Data frames leave the column of row labels unnamed.
        spans_the_table = filled - {0} <= named and max(named) < width
        if is_value(row.cells[0]) or (spans_the_table and any(map(is_value, row.cells))):
            return None
        if spans_the_table:
            return index
    return None


def _refuse_second_header(rows: list[Row]) -> None:
    """It would pass for a row of the text columns, and cost the import all the others."""
    if len(rows) < 2 or any(map(is_value, rows[0].cells)):
        return
    for cell, *below in zip(*(row.cells for row in rows[:100]), strict=False):
        if not spells_null(cell) and all(map(is_value, below)):
            raise InputError(
                f"line {rows[0].first_line} has {quoted(cell)} above numbers or dates. If it is "
                f"the header, pass --skip {rows[0].first_line - 1}; to drop it, --skip "
                f"{rows[0].first_line} --names a,b,...; if it is data, name its column in --text"
            )


def _is_split_by_spaces(rows: list[Row], options: Options) -> bool:
    """DuckDB never takes spaces for separators, and in a phrase or a timestamp they are none."""
    width = _usual_width(rows)
    if width < 2 or not any(is_value(cell) for row in rows for cell in row.cells):
        return False
    if options.names:
        return len(options.names) > 1
    return _find_header(rows, width) is not None or not is_value(" ".join(rows[-1].cells))


def _is_all_values(rows: list[Row]) -> bool:
    """Whether the rows below the first are numbers or dates, one for each cell of the first."""
    return all(
        len(row.cells) == len(rows[0].cells) and all(map(is_value, row.cells)) for row in rows[1:]
    )


def _split(lines: list[str], dialect: Dialect, options: Options) -> tuple[Dialect, list[Row]]:
    rows = _rows(lines, dialect, options.skip)
    is_undivided = _usual_width(rows) == 1
    if options.separator or not (is_undivided or dialect.separator == ","):
        return dialect, rows
    spaced = Dialect(" ", options.quoting or "double")
    spaced_rows = _rows(lines, spaced, options.skip)
    has_decimal_commas = _is_all_values(spaced_rows) and not _is_all_values(rows)
    if (is_undivided or has_decimal_commas) and _is_split_by_spaces(spaced_rows, options):
        return spaced, spaced_rows
    return dialect, rows


def _notes_on_header(rows: list[Row], header: int, names: list[str]) -> list[str]:
    if header:
        return [f"ignored what is above the header on line {rows[header].first_line}"]
    if len(names) == 1 and not any(is_value(row.cells[0]) for row in rows):
        return [f"took {quoted(names[0])} for the header; if it is a title, pass --skip"]
    return []


def find_layout(
    path: Path, lines: list[str], dialect: Dialect, options: Options, earlier_names: list[str]
) -> Layout | None:
    """The layout that `lines`, the first below `--skip`, show. None if they hold no row."""
    dialect, rows = _split(lines, dialect, options)
    if not rows:
        return None

    notes = []
    cells = _usual_width(rows)
    is_closed_by_separator = cells > 1 and not any(any(row.cells[cells - 1 :]) for row in rows)
    width = cells - is_closed_by_separator
    if options.names:
        names = options.names
        if len(names) not in (width, cells):
            raise InputError(f"--names gives {len(names)} names, but the rows have {width} cells")
        if list(map(str.lower, rows[0].cells[: len(names)])) == list(map(str.lower, names)):
            del rows[0]
    elif (header := _find_header(rows, cells)) is not None:
        given = (rows[header].cells + [""] * width)[:width]
        names = [name or f"column{number}" for number, name in enumerate(given, start=1)]
        notes += _notes_on_header(rows, header, names)
        del rows[: header + 1]
    elif len(earlier_names) in (width, cells):
        names = earlier_names
    elif known := benchmark_names(path, rows[0].cells[:width]):
        benchmark, names = known
        notes.append(f"the columns are named as in {benchmark}; --names gives them others")
    else:
        raise InputError(
            f"found no header that names all {width} columns: line {rows[0].first_line} starts "
            f"with {quoted(rows[0].cells[0])}. Name them with --names a,b,...; --skip N drops "
            "lines above the table, and --separator says what divides the cells"
        )
    if not options.text:
        _refuse_second_header(rows)
    lines_above_data = rows[0].first_line - 1 if rows else options.skip + len(lines)
    return Layout(dialect, names, lines_above_data, [row.cells for row in rows], notes)
