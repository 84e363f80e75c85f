"""How a text file divides and quotes its cells, as DuckDB's sniffer sees it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import duckdb

from opsweep.tables.database import query
from opsweep.tables.options import QUOTINGS, SEPARATORS, Options

LONGEST_LINE = 2**21
_SNIFFED_LINES = 500


class Dialect(NamedTuple):
    separator: str
    quoting: str


class Row(NamedTuple):
    first_line: int
    cells: list[str]


def split_rows(lines: Iterable[str], dialect: Dialect, first_line: int = 1) -> Iterator[Row]:
    """The rows that are not empty. DuckDB would not tell which line each starts on."""
    csv.field_size_limit(LONGEST_LINE)
    quote, escape = QUOTINGS[dialect.quoting]
    reader = csv.reader(
        (line.replace("\0", " ") for line in lines),
        delimiter=dialect.separator,
        quotechar=quote or None,
        escapechar=None if escape == quote else escape,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    lines_read = 0
    for cells in reader:
        if any(map(str.strip, cells)):
            yield Row(first_line + lines_read, cells)
        lines_read = reader.line_num


def _sniff(lines: list[str], sample: Path, separator: str) -> tuple[int, str]:
    """How many of the lines make a table with this separator, and how that table is quoted."""
    sql = (
        "SELECT SkipRows, len(Columns), Quote, Escape "
        f"FROM sniff_csv({{file}}, delim = '{separator}', comment = '', all_varchar = true)"
    )
    try:
        with query(sql, sample) as result:
            ((skipped, width, quote, escape),) = result.fetchall()
    except duckdb.Error:
        skipped, width = 0, 0
    if width > 1:
        # Apostrophes are text, unless they open the table or enclose a separator.
        enclosure = rf"\A'|(^|[{separator}])'[^'\n]*[{separator}][^'\n]*'([{separator}]|$)"
        is_enclosed = re.search(enclosure, "".join(lines[skipped:]), re.MULTILINE)
        quotings = {
            '"': "backslash" if escape == "\\" else "double",
            "'": "single" if is_enclosed else "double",
        }
        return len(lines) - skipped, quotings.get(quote, "none")
    # A title or a faulty row defeats the sniffer. The faulty row is named when the file is read.
    return max(Counter(n for line in lines if (n := line.count(separator))).values()), "double"


def sniff_dialect(lines: list[str], options: Options, sample: Path) -> Dialect:
    """Asks about each separator: unaided, DuckDB would split `1,5;2,5` at the commas."""
    lines = [line for line in lines[:_SNIFFED_LINES] if line.strip() and not line.startswith("# ")]
    declared = re.fullmatch(r"sep=([\t|;,])\s*", lines[0]) if lines else None
    given = options.separator or (declared[1] if declared else None)
    text = "".join(lines)
    sample.write_text(text, encoding="utf-8")
    fits = {
        separator: _sniff(lines, sample, separator)
        for separator in given or SEPARATORS.values()
        if separator != " " and separator in text
    }
    best = max(fits, key=lambda separator: fits[separator][0], default=given or ",")
    quoting = fits[best][1] if best in fits and re.search("[\"']", text) else "double"
    return Dialect(best, options.quoting or quoting)
