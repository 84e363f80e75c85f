"""Draw the advice.csv of a folder as advice.pdf and advice.svg, and print their paths."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)


def run(arguments: argparse.Namespace) -> int:
    from opsweep.advice.figure import write_figures

    print(*write_figures(arguments.folder), sep="\n")
    return 0
