"""Turns results folders into the report's files."""

import os
from dataclasses import replace
from pathlib import Path

from opsweep.errors import InputError
from opsweep.report.cases import read_cases
from opsweep.report.charts import arrange
from opsweep.report.figures import render
from opsweep.report.page import Run, drawn_charts, render_page
from opsweep.report.wording import is_size
from opsweep.results import read_results


def _read_runs(folders: list[Path]) -> list[Run]:
    # A report is passed on, so it gives whole paths only where the names alone are alike.
    names = [folder.resolve().name for folder in folders]
    if len(set(names)) < len(names):
        names = list(map(str, folders))
    return [
        Run(name, list(summary.columns), arrange(read_cases(summary)), manifest)
        for name, (summary, _, manifest) in zip(names, map(read_results, folders), strict=True)
    ]


def _write_atomically(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_report(folders: list[Path], page: Path, figure: Path | None) -> None:
    runs = _read_runs(folders)
    _write_atomically(page, render_page(runs).encode(errors="replace"))
    if figure:
        charts = [
            replace(
                chart,
                title=f"{run.name}: {chart.title}" if len(runs) > 1 else chart.title,
                # With no page around it, the figure itself must say how large the fixed side is.
                facet={n: v for n, v in benchmark.fixed.items() if is_size(n)} | chart.facet,
            )
            for run in runs
            for benchmark in run.benchmarks
            for chart in drawn_charts(benchmark)
        ]
        if not charts:
            raise InputError(f"no case was measured, so {figure} has nothing to show; see {page}")
        _write_atomically(figure, render(charts, figure.suffix[1:].lower()))
