"""Draw one figure for a paper. What is not given is chosen from the settings that vary."""

import argparse
import re

from opsweep.options import add_folders, add_where, name_list, path_ending_in

KINDS = ("lines", "bars", "hbars", "heat", "phases")
# The column and the text block of ACM's two-column format, as in SIGMOD and VLDB.
NAMED_WIDTHS = {"column": 3.33, "page": 7.0}
_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72.27}
_SMALLEST_INCHES, _LARGEST_INCHES = 1, 30


def _inches(text: str) -> float:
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folders(parser)
    add = parser.add_argument
    image = path_ending_in((".pdf", ".svg", ".png"))
    add(
        "-o",
        "--output",
        type=image,
        metavar="FILE",
        help=".pdf, .svg or .png; default: DIR/plot.pdf",
    )

    def add_columns(option: str, purpose: str) -> None:
        add(option, type=name_list, action="extend", default=[], metavar="COLUMN,...", help=purpose)

    add_columns("--x", "along the axis; `size` is whichever size a benchmark sweeps")
    add(
        "--y", metavar="COLUMN", help="gb_per_s, rows_per_s, median_ms, share_of_limit or any other"
    )
    add_columns("--series", "a line or bar for each value; the rows of a heat map")
    add_columns("--facet", "a panel for each value")
    add_where(parser)
    add("--kind", type=str.lower, choices=KINDS, help="default: lines along a number, else bars")

    add = parser.add_argument_group("appearance").add_argument
    add("--width", type=_inches, metavar="LENGTH", help="column, page, or such as 8.5cm")
    add("--height", type=_inches, metavar="LENGTH", help="default: what the panels need")
    add("--across", type=int, choices=range(1, 7), metavar="N", help="panels in a row, up to 6")
    add(
        "--font-size",
        type=int,
        choices=range(5, 25),
        default=7,
        metavar="POINTS",
        help="default: 7",
    )
    add("--title", metavar="TEXT", help="above the figure")
    for axis, part in (("x", "--x"), ("y", "--y")):
        add(f"--{axis}label", metavar="TEXT", help=f"the label for {part}")
        add(
            f"--{axis}scale",
            type=str.lower,
            choices=("linear", "log"),
            help=f"the scale for {part}",
        )
    add("--no-limits", action="store_true", help="leave out the ceilings and the L2 size")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.plot.writer import write_plot

    path = arguments.output or arguments.folders[0] / "plot.pdf"
    write_plot(arguments, path)
    print(path)
    return 0
