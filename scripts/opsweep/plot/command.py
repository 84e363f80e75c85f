"""Draw one figure for a paper. What is not given is chosen from the settings that vary."""

import argparse
import math

from opsweep.options import add_folders, add_view, add_where, length, name_list, path_ending_in

KINDS = ("lines", "bars", "hbars", "heat", "phases")


def _limits(text: str) -> tuple[float | None, ...]:
    try:
        ends = tuple(float(end) if end.strip() else None for end in text.split(","))
    except ValueError:
        ends = ()
    if len(ends) != 2 or not all(end is None or math.isfinite(end) for end in ends):
        raise argparse.ArgumentTypeError(f"{text!r} is not LOW,HIGH, such as 0,500 or ,500")
    return ends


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
    add(
        "--script",
        type=path_ending_in((".py",)),
        metavar="FILE",
        help="also write a matplotlib script that draws the figure, with its data",
    )

    def add_columns(option: str, purpose: str) -> None:
        add(option, type=name_list, action="extend", default=[], metavar="COLUMN,...", help=purpose)

    add_columns("--x", "along the axis; `size` is whichever size a benchmark sweeps")
    add_columns("--series", "a line or bar for each value; the rows of a heat map")
    add_columns("--facet", "a panel for each value")
    add_where(parser)
    add_view(parser)
    add("--kind", type=str.lower, choices=KINDS, help="default: lines along a number, else bars")

    add = parser.add_argument_group("appearance").add_argument
    add("--width", type=length, metavar="LENGTH", help="column, page, or such as 8.5cm")
    add("--height", type=length, metavar="LENGTH", help="default: what the panels need")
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
    add("--ylim", type=_limits, default=(), metavar="LOW,HIGH", help="the range of --y")
    add(
        "--colors",
        type=name_list,
        action="extend",
        default=[],
        metavar="[NAME=]COLOR,...",
        help="for the series or phases, in turn or by name: red,0072B2 or cub=grey",
    )
    add("--no-limits", action="store_true", help="leave out the ceilings and the L2 size")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.plot.writer import write_plot

    path = arguments.output or arguments.folders[0] / "plot.pdf"
    write_plot(arguments, path)
    print(*filter(None, (path, arguments.script)), sep="\n")
    return 0
