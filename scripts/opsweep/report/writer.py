"""Turns results folders into the report's files."""

from dataclasses import replace
from pathlib import Path

from opsweep.analysis.cases import by_benchmark, read_runs
from opsweep.analysis.presentation import present
from opsweep.analysis.selection import select
from opsweep.errors import InputError
from opsweep.figures.sheet import Image, render
from opsweep.files import write_file
from opsweep.report.page import Benchmark, render_page
from opsweep.report.sheets import PAGE_INCHES, choose_figures


def write_report(folders: list[Path], where: list[str], page: Path, image: Path | None) -> None:
    runs, cases = read_runs(folders)
    members = by_benchmark(present(select(cases, where), cases))
    figures, left_out = choose_figures(members)
    benchmarks = [
        Benchmark(f"benchmark-{index + 1}", cases, figures[index])
        for index, cases in enumerate(members)
    ]
    write_file(page, render_page(runs, benchmarks, left_out, where))
    if image:
        sheets = [replace(f.sheet, names_benchmarks=True) for some in figures for f in some]
        if not sheets:
            raise InputError(
                f"the report has no figure, so {image} has nothing to show; see {page}"
            )
        width = min(PAGE_INCHES, sum(sheet.width for sheet in sheets))
        write_file(
            image, render(sheets, Image(image.suffix[1:].lower(), width, is_for_a_page=True))
        )
