"""Reads a results folder into pandas."""

import json
import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from opsweep.errors import InputError

FORMAT_VERSION = 1

_LABELS = ["case", "benchmark", "operator", "variant", "status", "message"]
_MEASURES = ["median_ms", "min_ms", "ci_low_ms", "ci_high_ms", "rows_per_s", "gb_per_s"]
_SUMMARY_COLUMNS = [*_LABELS, "repetitions", *_MEASURES]
_SAMPLE_COLUMNS = ["case", "repetition", "phase", "ms"]
_ALWAYS_TEXT = {
    *_LABELS,
    *("label", "flags", "host", "gpu", "module", "module_hash", "entry", "phase"),
}
_ALWAYS_FLOAT = {*_MEASURES, "share_of_limit", "ms"}

_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,40})")
_FLOAT = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_FORMULA_GUARD = r"^'('*[=+\-@])"


class Results(NamedTuple):
    summary: pd.DataFrame
    samples: pd.DataFrame
    manifest: dict[str, Any]


def setting_names(summary: pd.DataFrame) -> list[str]:
    """The columns that say how a case was set up, placements included."""
    names = list(summary.columns)
    settings = names[names.index("message") + 1 : names.index("repetitions")]
    return [name for name in settings if name != "label"]


def _exact_value(cell: str) -> int | float | str:
    if _INTEGER.fullmatch(cell):
        return int(cell)
    return float(cell) if _FLOAT.fullmatch(cell) else re.sub(_FORMULA_GUARD, r"\1", cell)


def _typed(name: str, cells: "pd.Series[str]") -> "pd.Series[Any]":
    """Type a column ourselves: pandas would turn integers with a gap into rounded floats."""
    if name in _ALWAYS_FLOAT:
        return cells.astype("float64")
    if name in _ALWAYS_TEXT or name.startswith("placement."):
        guarded = [cell for cell in cells.dropna().unique() if re.match(_FORMULA_GUARD, cell)]
        return cells.mask(cells.isin(guarded), cells.str[1:]) if guarded else cells
    codes, distinct = cells.factorize()
    values = [_exact_value(cell) for cell in distinct]
    kinds = {type(value) for value in values}
    largest = max((max(v, ~v) for v in values if isinstance(v, int)), default=0)
    dtype = "object"
    if kinds <= {int} and largest < 2**63:
        dtype = "Int64"
    elif kinds <= {int, float} and largest <= 2**53:
        dtype = "float64"
    # An empty cell's code is -1.
    return pd.Series([*values, None], dtype=dtype).take(codes).reset_index(drop=True)


def _read_table(path: Path, required: list[str]) -> pd.DataFrame:
    try:
        with path.open("rb") as file:
            cells = pd.read_csv(
                file, dtype=str, keep_default_na=False, na_values=[""], index_col=False
            )
        table = pd.DataFrame({name: _typed(name, cells[name]) for name in cells.columns})
    except ValueError as error:
        remedy = "`opsweep status` on its folder writes it again, if the journal is there"
        raise InputError(f"{path} is damaged: {str(error).strip()}; {remedy}") from None
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{path} lacks the columns {', '.join(missing)}")
    return table


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format_version"), int):
        raise InputError(f"{path} has no format_version, so it is not opsweep's")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has format_version {manifest['format_version']}, and this opsweep reads up "
            f"to {FORMAT_VERSION}; update opsweep"
        )
    return manifest


class Folder:
    """A results folder. Its samples are most of it, and are read only if they are asked for."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._path = path = Path(folder)
        if not (path / "manifest.json").is_file():
            raise InputError(f"{path} is not a results folder: it has no manifest.json")
        self.manifest = _read_manifest(path / "manifest.json")
        if not (path / "summary.csv").exists():
            raise InputError(f"{path} has no summary.csv yet; `opsweep status` on it writes one")
        # A run replaces the samples first, so in this order every measured case has its own.
        self.summary = _read_table(path / "summary.csv", _SUMMARY_COLUMNS)

    @cached_property
    def samples(self) -> pd.DataFrame:
        return _read_table(self._path / "samples.csv", _SAMPLE_COLUMNS)

    @property
    def cases_to_come(self) -> int:
        """How many cases of the latest experiment have no row yet."""
        return len(set(self.manifest.get("cases") or ()) - set(self.summary["case"].tolist()))


def read_results(path: str | os.PathLike[str]) -> Results:
    folder = Folder(path)
    return Results(folder.summary, folder.samples, folder.manifest)
