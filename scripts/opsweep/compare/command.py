"""Set two runs, or two variants of one run, side by side. Exits with 1 on a regression."""

import argparse
import re
from pathlib import Path

from opsweep.options import add_where, name_list

EXIT_REGRESSION = 1


def _share(text: str) -> float:
    share = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(%?)", text)
    if not share or (not share[2] and float(share[1]) >= 1):
        raise argparse.ArgumentTypeError(f"{text!r} is not a share such as 5% or 0.05")
    return float(share[1]) / (100 if share[2] else 1)


def _two_values(text: str) -> tuple[str, ...]:
    column, _, words = text.partition("=")
    if words.count(",") != 1:
        raise argparse.ArgumentTypeError(
            f"{text!r} does not name two values, as in variant=cub,auto"
        )
    return column.strip(), *name_list(words)


def _two_variants(text: str) -> tuple[str, ...]:
    return _two_values(f"variant={text}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("a", type=Path, metavar="A", help="the results folder of the baseline")
    add("b", type=Path, nargs="?", metavar="B", help="the folder to judge; default: A")
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--variants",
        type=_two_variants,
        dest="between",
        metavar="a,b",
        help="the baseline variant, and the one to judge",
    )
    add("--between", type=_two_values, metavar="COLUMN=a,b", help="the same for any column")
    add_where(parser)
    add = parser.add_argument
    add(
        "--ignore",
        type=name_list,
        action="extend",
        default=[],
        metavar="COLUMN,...",
        help="pair cases that differ in these",
    )
    add(
        "--threshold",
        type=_share,
        default=0.03,
        metavar="SHARE",
        help="a case slower by more is a regression; default: 3%%",
    )
    add(
        "--noise",
        type=_share,
        metavar="SHARE",
        help="how far medians stray between processes on this machine",
    )
    add("--json", action="store_true", help="print JSON in place of tables")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.compare.comparison import compare
    from opsweep.compare.output import as_json, as_text

    comparison = compare(arguments)
    print(as_json(comparison) if arguments.json else as_text(comparison))
    return EXIT_REGRESSION if comparison.regressions else 0
