"""Turn the number and date columns of a table into DIR/COLUMN.npy files."""

import argparse
import sys
from pathlib import Path

from opsweep.options import name_list
from opsweep.tables.options import DATE_ORDERS, DECIMAL_MARKS, SEPARATORS, Options


def _line_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of lines")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, metavar="TABLE", help="CSV, TSV, .tbl, gzip of those, or Parquet")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the columns")
    add("--columns", type=name_list, metavar="a,b", help="import only these columns")
    add("--names", type=name_list, metavar="a,b,...", help="names for a file with no header")

    add = parser.add_argument_group("for text files that are ambiguous").add_argument
    add("--skip", type=_line_count, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", type=str.lower, choices=SEPARATORS, help="what stands between cells")
    add("--decimal", type=str.lower, choices=DECIMAL_MARKS, help="the decimal mark")
    add("--date-order", type=str.lower, choices=DATE_ORDERS, help="how to read 01/02/2024")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.tables.importer import import_table
    from opsweep.tables.outcome import format_outcome

    options = Options(
        columns=arguments.columns,
        names=arguments.names,
        skip=arguments.skip,
        separator=SEPARATORS.get(arguments.separator),
        decimal_mark=DECIMAL_MARKS.get(arguments.decimal),
        date_order=arguments.date_order,
    )
    outcome = import_table(arguments.table, arguments.output, options)
    for note in outcome.notes:
        print(f"opsweep import: {note}", file=sys.stderr)
    print(format_outcome(outcome))
    return 0
