"""The package as the opsweep binary starts it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import opsweep


def run_without(libraries, *arguments):
    program = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({libraries!r})); "
        "runpy.run_module('opsweep', run_name='__main__')"
    )
    return subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(Path(opsweep.__file__).parent.parent)},
        capture_output=True,
        text=True,
    )


def test_report_works_without_duckdb(results_folder):
    folder = results_folder([{}])
    assert run_without(["duckdb"], "report", folder).returncode == 0
    assert (folder / "report.html").exists()


def test_help_needs_no_library():
    finished = run_without(["duckdb", "matplotlib", "numpy", "pandas"], "import", "--help")
    assert finished.stdout.startswith("usage: opsweep import")


@pytest.mark.parametrize(("name", "library"), [("import", "duckdb"), ("report", "matplotlib")])
def test_a_missing_library_gets_a_remedy_on_one_line(tmp_path, name, library):
    finished = run_without([library], name, tmp_path, "-o", tmp_path / "out")
    assert finished.returncode == 3
    (line,) = finished.stderr.splitlines()
    assert line.endswith(f"-m pip install {library}")


@pytest.mark.parametrize(
    "arguments",
    [
        ["import", "t.csv"],
        ["import", "t.csv", "-o", "d", "--columns", "a,,b"],
        ["import", "t.csv", "-o", "d", "--skip", "-1"],
        ["report", "d", "--figure", "f.jpg"],
    ],
)
def test_bad_usage_shows_the_usage(command, arguments):
    finished = command(*arguments)
    assert finished.status == 2
    assert finished.err.startswith(f"usage: opsweep {arguments[0]}")
