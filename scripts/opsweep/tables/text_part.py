"""Makes a text file ready for DuckDB, and says what is wrong with one that it cannot read."""

import csv
import re
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import duckdb

from opsweep.errors import InputError, quoted
from opsweep.tables.database import first_line, query
from opsweep.tables.dialect import LONGEST_LINE, Dialect, sniff_dialect
from opsweep.tables.layout import Layout, find_layout
from opsweep.tables.options import QUOTINGS, Options
from opsweep.tables.part import Part
from opsweep.tables.swallowed_rows import swallowing_line
from opsweep.tables.text_file import NOT_UTF8, open_text, tidy_blocks

SAMPLE_ROWS = 10_000
_FAULTY_LINE = re.compile(r"CSV Error on Line: (\d+)\s+Original Line:\s*(.*)")
_WRONG_WIDTH = "Expected Number of Columns"


def _scan(layout: Layout) -> str:
    quote, escape = (mark.replace("'", "''") for mark in QUOTINGS[layout.dialect.quoting])
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(len(layout.names)))
    return (
        f"read_csv({{file}}, columns = {{{columns}}}, delim = '{layout.dialect.separator}', "
        f"quote = '{quote}', escape = '{escape}', "
        "auto_detect = false, header = false, strict_mode = true, "
        f"max_line_size = {LONGEST_LINE}, buffer_size = {4 * LONGEST_LINE})"
    )


def _explain(layout: Layout, error: duckdb.Error) -> str:
    """DuckDB's complaint, without its advice about options that opsweep does not have."""
    line = _FAULTY_LINE.search(str(error))
    if not line:
        return first_line(error)
    place = f"line {int(line[1]) + layout.lines_above_data}, {quoted(line[2])},"
    if _WRONG_WIDTH in str(error):
        return (
            f"{place} does not have {len(layout.names)} cells separated by "
            f"{layout.dialect.separator!r}; fix or delete it, or pass --separator, --quote "
            "or --skip"
        )
    if "Maximum line size" in str(error):
        return f"{place} is longer than {LONGEST_LINE:,} bytes, or leaves a quote open"
    return f"{place} has a stray quote; inside a quoted cell write a quote twice, or pass --quote"


def _settle_quoting(copy: Path, line_count: int, sniffed: Layout, quotings: list[str]) -> Layout:
    """The first quoting that reads the whole file, since a telling quote may come on any line."""
    complaints, is_ragged = [], False
    for quoting in quotings:
        if quoting == "none" and is_ragged:
            break  # A row that lacks a cell must not be mended by splitting a quoted one.
        layout = replace(sniffed, dialect=Dialect(sniffed.dialect.separator, quoting))
        try:
            with query(f"SELECT count(*) FROM {_scan(layout)}", copy) as result:
                ((row_count,),) = result.fetchall()
        except duckdb.Error as error:
            faulty = _FAULTY_LINE.search(str(error))
            complaints.append((int(faulty[1]) if faulty else 0, _explain(layout, error)))
            is_ragged = is_ragged or _WRONG_WIDTH in str(error)
            continue
        if row_count < line_count and (line := swallowing_line(copy, layout)):
            raise InputError(
                f"a quote on line {line} swallows the rows below it into one cell; pass "
                f"--quote none if quotes are plain text in this file, or --quote {quoting} if not"
            )
        return layout
    # The quoting that got furthest is the file's.
    raise InputError(max(complaints, key=lambda complaint: complaint[0])[1])


def _possible_quotings(layout: Layout, top: str) -> list[str]:
    separator, sniffed = layout.dialect
    if sniffed == "single":
        return [sniffed]
    # Where cells are quoted as a rule, a stray quote is a fault and not a sign of no quoting.
    quotes_cells = re.search(rf'(^|[{separator}] ?)"[^"]*"([{separator}]|$)', top, re.MULTILINE)
    return ["double", "backslash", *([] if quotes_cells else ["none"])]


def open_text_part(
    path: Path, file_format: str, options: Options, earlier_names: list[str], copy: Path
) -> Part | None:
    """None for a file with no rows. A pipe would save `copy`'s space, but be read by one core."""
    with open_text(path, file_format) as text:
        lines = list(islice(text, options.skip, options.skip + SAMPLE_ROWS))
    if lines and re.search(f"[\0{NOT_UTF8}]", lines[0][:8]) and "\0" in "".join(lines[:9]):
        raise InputError("the file is neither Parquet nor UTF-8 text; save it as UTF-8 CSV")
    dialect = sniff_dialect(lines, options, copy)
    if dialect.separator == "|" and ".tbl" in path.name.lower() and not options.quoting:
        # A .tbl file never quotes, so a quote in it is part of the text.
        dialect, options = Dialect("|", "none"), replace(options, quoting="none")
    try:
        layout = find_layout(path, lines, dialect, options, earlier_names)
    except csv.Error as error:
        raise InputError(f"the file is not a table: {error}") from None
    if not layout:
        return None

    line_count, has_quotes = 1, layout.dialect.quoting == "single"
    with open_text(path, file_format) as text, copy.open("wb") as rows:
        for block in tidy_blocks(text, layout):
            rows.write(block.encode())
            line_count += block.count("\n")
            has_quotes = has_quotes or '"' in block

    first_row = layout.lines_above_data - options.skip
    top = "".join(lines[max(first_row - 1, 0) : first_row + 1])
    notes = layout.notes
    if has_quotes and not options.quoting:
        layout = _settle_quoting(copy, line_count, layout, _possible_quotings(layout, top))
        if layout.dialect.quoting == "none":
            notes = [*notes, "the quotes do not enclose cells, so they are read as plain text"]

    separator = layout.dialect.separator
    # A space after every separator at the top is for the eye, and no part of the text.
    is_padded = set(re.findall(f"[{separator}](.)", re.sub('"[^"]*"', "x", top))) == {" "}
    types: list[str | None] = [None] * len(layout.names)
    explain = partial(_explain, layout)
    return Part(copy, _scan(layout), explain, layout.names, types, separator, is_padded, notes)
