"""The Python side of opsweep: table import, result loading and reports."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from opsweep.errors import InputError

if TYPE_CHECKING:
    from opsweep.results import Results

__all__ = ["InputError", "load"]


def load(folder: str | os.PathLike[str]) -> Results:
    """Read a results folder: `summary` and `samples` as pandas frames, and the `manifest`."""
    # Imported late, so that the commands can start and say which library is missing.
    from opsweep.results import read_results

    return read_results(folder)
