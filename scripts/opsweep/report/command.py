"""Draw results folders as one self-contained HTML page, and print its path."""

import argparse
from pathlib import Path

_FIGURE_SUFFIXES = (".svg", ".png")


def _figure_path(text: str) -> Path:
    if Path(text).suffix.lower() not in _FIGURE_SUFFIXES:
        raise argparse.ArgumentTypeError(f"{text!r} must end in {' or '.join(_FIGURE_SUFFIXES)}")
    return Path(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="DIR", help="a results folder")
    add("-o", "--output", type=Path, metavar="FILE", help="default: report.html in the first DIR")
    add("--figure", type=_figure_path, metavar="FILE", help="also all figures as one .svg or .png")


def run(arguments: argparse.Namespace) -> None:
    from opsweep.report.writer import write_report

    page = arguments.output or arguments.folders[0] / "report.html"
    write_report(arguments.folders, page, arguments.figure)
    print(page)
