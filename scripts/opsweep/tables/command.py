"""Turn the columns of a table into DIR/COLUMN.npy files of integers."""

import argparse
import sys
from pathlib import Path

from opsweep.options import name_list
from opsweep.tables.options import DATE_ORDERS, DECIMAL_MARKS, QUOTINGS, SEPARATORS, Options

_MOST_PLACES = 18


def _line_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of lines")
    return int(text)


def _scale_list(text: str) -> list[tuple[str, int]]:
    scales = []
    for item in name_list(text):
        name, _, places = map(str.strip, item.rpartition("="))
        if not (name and places.isdecimal() and int(places) <= _MOST_PLACES):
            raise argparse.ArgumentTypeError(f"{item!r} is not COLUMN=N, N up to {_MOST_PLACES}")
        scales.append((name, int(places)))
    return scales


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "parts",
        type=Path,
        nargs="+",
        metavar="TABLE",
        help="CSV, TSV, .tbl or Parquet; several files, or a folder, are parts of one table",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the columns")
    add("--columns", type=name_list, metavar="a,b", help="import only these columns")
    add("--names", type=name_list, metavar="a,b,...", help="names for a file with no header")
    add(
        "--text",
        type=name_list,
        action="extend",
        default=[],
        metavar="a,b",
        help="import these columns as text, however many distinct values they have",
    )
    add("--nulls", metavar="drop|VALUE", help="drop the rows that have a null, or fill nulls in")
    add(
        "--scale",
        type=_scale_list,
        action="extend",
        default=[],
        metavar="COLUMN=N",
        help="round a column to N decimal places; may be repeated",
    )

    add = parser.add_argument_group("for text files that are ambiguous").add_argument
    add("--skip", type=_line_count, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", type=str.lower, choices=SEPARATORS, help="what stands between cells")
    add("--quote", type=str.lower, choices=QUOTINGS, help="how cells are quoted")
    add("--decimal", type=str.lower, choices=DECIMAL_MARKS, help="the decimal mark")
    add("--date-order", type=str.lower, choices=DATE_ORDERS, help="how to read 01/02/2024")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.tables.importer import import_table
    from opsweep.tables.outcome import format_outcome

    drop_nulls = (arguments.nulls or "").lower() == "drop"
    options = Options(
        columns=arguments.columns,
        text=arguments.text,
        scales=dict(arguments.scale),
        drop_nulls=drop_nulls,
        null_filler=None if drop_nulls else arguments.nulls,
        names=arguments.names,
        skip=arguments.skip,
        separator=SEPARATORS.get(arguments.separator),
        quoting=arguments.quote,
        decimal_mark=DECIMAL_MARKS.get(arguments.decimal),
        date_order=arguments.date_order,
    )
    outcome = import_table(arguments.parts, arguments.output, options)
    for note in outcome.notes:
        print(f"opsweep import: {note}", file=sys.stderr)
    print(format_outcome(outcome))
    return 0
