"""The options that several commands share."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path

# The column and the text block of ACM's two-column format, as in SIGMOD and VLDB.
NAMED_WIDTHS = {"column": 3.33, "page": 7.0}
POINTS_PER_INCH = 72.27
_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / POINTS_PER_INCH}
_SMALLEST_INCHES, _LARGEST_INCHES = 1, 30


def length(text: str) -> float:
    if text.lower() in NAMED_WIDTHS:
        return NAMED_WIDTHS[text.lower()]
    length = re.fullmatch(r"(\d+\.?\d*) ?(in|cm|mm|pt)?", text.lower())
    inches = float(length[1]) * _INCHES[length[2] or "in"] if length else 0
    if not _SMALLEST_INCHES <= inches <= _LARGEST_INCHES:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a length from {_SMALLEST_INCHES} to {_LARGEST_INCHES} inches, "
            "such as 3.3in, 8.5cm or 241pt"
        )
    return inches


def name_list(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(f"{text!r} has an empty name")
    return names


def path_ending_in(suffixes: Sequence[str]) -> Callable[[str], Path]:
    def path(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text!r} must end in one of {', '.join(suffixes)}")
        return Path(text)

    return path


def add_folders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="a results folder")


def add_where(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="TEST",
        help="keep only such cases: variant=auto,cub or 'rows>=2^20'; may be repeated",
    )


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in text.partition("="))
    if not (old and new):
        raise argparse.ArgumentTypeError(f"{text!r} is not OLD=NEW, such as auto=Ours")
    return old, new


def add_view(parser: argparse.ArgumentParser, scope: str = "") -> None:
    """What a figure or a table shows, and under which names."""
    add = parser.add_argument
    add(
        "--y",
        metavar="COLUMN",
        help=f"{scope}gb_per_s, rows_per_s, median_ms, phase.NAME or any other; default: gb_per_s",
    )
    add("--baseline", metavar="TEST", help=f"{scope}speed-ups over such cases, as in variant=auto")
    add(
        "--rename",
        type=_renaming,
        action="append",
        default=[],
        metavar="OLD=NEW",
        help=f"{scope}another name for a value, a column or a phase; may be repeated",
    )
    add(
        "--order",
        type=name_list,
        action="extend",
        default=[],
        metavar="VALUE,...",
        help=f"{scope}the variants, placements or other values that come first",
    )
