"""Write results as Parquet, a LaTeX table or Google Benchmark JSON, and print the paths."""

import argparse
from pathlib import Path

from opsweep.errors import InputError
from opsweep.options import add_view, add_where, length, name_list, path_ending_in

_LATEX_OPTIONS = ("y", "baseline", "rename", "order", "series", "width")
_EVERY_FILE = ("summary.parquet", "samples.parquet", "table.tex", "benchmark.json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a results folder")
    add(
        "-o",
        "--output",
        type=path_ending_in((".parquet", ".tex", ".json")),
        metavar="FILE",
        help=f".parquet, .tex or .json; default: {', '.join(_EVERY_FILE)} in DIR",
    )
    add_where(parser)
    add("--samples", action="store_true", help="Parquet: the samples, in place of the summary")
    add_view(parser, "LaTeX: ")
    add("--series", type=name_list, metavar="COLUMN,...", help="LaTeX: a column for each value")
    add("--width", type=length, metavar="LENGTH", help="LaTeX: column (default), page, or a length")


def run(arguments: argparse.Namespace) -> int:
    from opsweep.analysis.cases import read_runs
    from opsweep.analysis.selection import select
    from opsweep.export.google_benchmark import benchmark_json
    from opsweep.export.latex import latex_tables
    from opsweep.files import write_file

    output = arguments.output
    if arguments.samples and not (output and output.suffix.lower() == ".parquet"):
        raise InputError("--samples needs -o FILE.parquet")
    given = [name for name in _LATEX_OPTIONS if getattr(arguments, name)]
    if given and output and output.suffix.lower() != ".tex":
        raise InputError(f"--{given[0]} is for a .tex file")
    runs, everything = read_runs([arguments.folder])
    cases = select(everything, arguments.where)
    if not cases:
        raise InputError(f"{arguments.folder} has no cases yet")
    for path in [output] if output else [arguments.folder / name for name in _EVERY_FILE]:
        if path.suffix.lower() == ".tex":
            # Labels change the cases that they name, which the other files must not see.
            own = everything if output else read_runs([arguments.folder])[1]
            write_file(path, latex_tables(own, arguments))
        elif path.suffix.lower() == ".json":
            write_file(path, benchmark_json(cases, everything))
        else:
            from opsweep.export.parquet import write_parquet

            wants_samples = arguments.samples or (not output and path.stem == "samples")
            summary = runs[0].results.summary.iloc[[case.row for case in cases]]
            samples = runs[0].results.samples
            table = samples[samples["case"].isin(summary["case"])] if wants_samples else summary
            write_parquet(table, path)
        print(path)
    return 0
