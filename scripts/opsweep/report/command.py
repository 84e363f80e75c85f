"""Write the findings, figures and cases of results folders as one HTML page, and print its path."""

import argparse
from pathlib import Path

from opsweep.options import add_folders, add_where, path_ending_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folders(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="default: report.html in the first DIR")
    add_where(parser)
    image = path_ending_in((".svg", ".png"))
    add("--figure", type=image, metavar="FILE", help="also all figures as one .svg or .png")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.report.writer import write_report

    page = arguments.output or arguments.folders[0] / "report.html"
    write_report(arguments.folders, arguments.where, page, arguments.figure)
    print(page)
    return 0
