import csv
import json
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from opsweep.__main__ import main


@dataclass
class Finished:
    status: int
    out: str
    err: str


@dataclass
class Import(Finished):
    folder: Path

    @property
    def columns(self):
        assert self.status == 0, self.err
        return {path.stem: np.load(path).tolist() for path in self.folder.glob("*.npy")}

    @property
    def catalogue(self):
        return json.loads((self.folder / "columns.json").read_text())

    @property
    def values(self):
        """What the integers stand for by the catalogue, in the types that DuckDB gives Python."""
        columns = self.columns
        return {
            name: list(map(self._decoder(entry), columns[name]))
            for name, entry in self.catalogue["columns"].items()
        }

    def _decoder(self, entry):
        if entry["kind"] == "text":
            return json.loads((self.folder / entry["dictionary"]).read_bytes()).__getitem__
        return {
            "integer": int,
            "boolean": bool,
            "decimal": lambda n: Decimal(n).scaleb(-entry["scale"]),
            "date": lambda n: date(1970, 1, 1) + timedelta(days=n),
            "timestamp": lambda n: datetime(1970, 1, 1) + timedelta(microseconds=n),
        }[entry["kind"]]

    @property
    def refusal(self):
        """The message of an import that must have failed, and left no folder behind."""
        assert (self.status, self.out) == (2, "")
        assert not self.folder.exists()
        assert not list(self.folder.parent.glob(".import-*"))
        return self.err


@pytest.fixture
def command(capsys):
    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as usage_error:
            status = usage_error.code
        return Finished(status, *capsys.readouterr())

    return run


@pytest.fixture
def run_import(command, tmp_path):
    """Imports a path, or text or bytes that it first saves as `name`."""

    def run(table, *options, name="table.csv"):
        if not isinstance(table, Path):
            content, table = table, tmp_path / name
            table.parent.mkdir(exist_ok=True)
            table.write_bytes(content.encode() if isinstance(content, str) else content)
        folder = tmp_path / "columns"
        finished = command("import", table, *options, "-o", folder)
        return Import(finished.status, finished.out, finished.err, folder)

    return run


_LABELS = ["case", "benchmark", "operator", "variant", "status", "message"]
_MEASURES = [
    *("repetitions", "median_ms", "min_ms", "ci_low_ms", "ci_high_ms", "rows_per_s", "gb_per_s"),
    *("share_of_limit", "input_rows", "input_bytes", "stored_bytes", "gpu_input_bytes", "flags"),
]


def _summary_row(number, case):
    row = {"case": f"{number:016x}", "operator": "scan", "variant": "auto", "status": "ok"} | case
    row.pop("phases", None)
    if row["status"] != "ok":
        return {name: value for name, value in row.items() if name not in _MEASURES}
    median, size = row.get("median_ms", 2.0), row.get("input_bytes", 8_000_000)
    times = {"median_ms": median, "ci_low_ms": median * 0.995, "ci_high_ms": median * 1.005}
    rate = {"gb_per_s": size / median / 1e6} if size else {}
    return {"repetitions": 3, "min_ms": median * 0.995, "input_bytes": size} | times | rate | row


def _sample_lines(row, phases):
    totals = [row[name] for name in ("ci_high_ms", "median_ms", "ci_low_ms") if name in row]
    for phase, share in ({"total": 1} | phases).items():
        yield from (f"{row['case']},{n},{phase},{ms * share}\n" for n, ms in enumerate(totals))


def write_results(folder, cases, /, **manifest):
    """Writes a results folder as `opsweep run` does, from each case's cells of interest.

    A case's `phases` are shares of its time.
    """
    folder.mkdir(parents=True)
    rows = [_summary_row(number, case) for number, case in enumerate(cases)]
    extra = list(dict.fromkeys(k for row in rows for k in row if k not in _LABELS + _MEASURES))
    observed = [
        key for key in extra if key.startswith(("host", "gpu", "answer.", "counter.", "detail."))
    ]
    settings = [key for key in extra if key not in observed]
    with (folder / "summary.csv").open("w", newline="", encoding="utf-8") as file:
        summary = csv.DictWriter(file, _LABELS + settings + _MEASURES + observed)
        summary.writeheader()
        summary.writerows(rows)
    with (folder / "samples.csv").open("w") as samples:
        samples.write("case,repetition,phase,ms\n")
        for row, case in zip(rows, cases, strict=True):
            samples.writelines(_sample_lines(row, case.get("phases", {})))
    (folder / "manifest.json").write_text(json.dumps({"format_version": 1} | manifest))
    return folder


@pytest.fixture
def results_folder(tmp_path):
    return lambda cases, /, name="run", **manifest: write_results(
        tmp_path / name, cases, **manifest
    )
