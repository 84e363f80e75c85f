"""An import that is stopped leaves nothing behind for long."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import opsweep

WAIT_IN_SCRATCH = """
import pathlib, sys
from opsweep.tables.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])) as scratch:
    (scratch / "0.spool").touch()
    print(scratch, flush=True)
    sys.stdin.read()
"""


@contextmanager
def running_import(parent):
    with subprocess.Popen(
        [sys.executable, "-c", WAIT_IN_SCRATCH, parent],
        env=os.environ | {"PYTHONPATH": str(Path(opsweep.__file__).parent.parent)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process, Path(process.stdout.readline().strip())


def test_sigterm_removes_the_scratch_folder(tmp_path):
    with running_import(tmp_path) as (process, scratch):
        assert scratch.parent == tmp_path
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("place", [".", "columns"])
def test_a_later_import_clears_up_after_a_kill_and_not_before(run_import, tmp_path, place):
    run_import("k\n1\n")
    (tmp_path / place / ".import-notes").mkdir()
    with running_import(tmp_path / place) as (process, scratch):
        assert run_import("k\n2\n").columns == {"k": [2]}
        assert (scratch / "0.spool").exists()
        process.kill()
    assert run_import("k\n3\n").columns == {"k": [3]}
    assert [path.name for path in scratch.parent.glob(".import-*")] == [".import-notes"]
