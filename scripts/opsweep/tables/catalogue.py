"""`columns.json`: what the integers in an imported folder stand for."""

import json
from pathlib import Path
from typing import Any

from opsweep.errors import InputError
from opsweep.tables.outcome import Imported, Outcome

FILE_NAME = "columns.json"
FORMAT_VERSION = 1


def read_entries(folder: Path) -> dict[str, Any]:
    """The entries of earlier imports whose files are still there."""
    path = folder / FILE_NAME
    if not path.exists():
        return {}
    try:
        catalogue = json.loads(path.read_bytes())
        version, entries = catalogue["format_version"], dict(catalogue["columns"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not opsweep's; move it, or choose another folder") from None
    if version != FORMAT_VERSION:
        raise InputError(
            f"{path} has format_version {version}, and this opsweep knows {FORMAT_VERSION}; "
            "update opsweep, or choose another folder"
        )
    return {stem: entry for stem, entry in entries.items() if (folder / f"{stem}.npy").exists()}


def _entry(column: Imported, source_file: str, dropped_rows: int) -> dict[str, Any]:
    optional = {
        "unit": column.unit,
        "dictionary": column.dictionary_name,
        "dropped_rows": dropped_rows,
    }
    return {
        "source_file": source_file,
        "source_name": column.source.name,
        "source_type": column.source.declared_type or "text",
        "kind": column.kind,
        "scale": column.scale,
        "dtype": column.dtype,
        "rows": column.rows,
    } | {key: value for key, value in optional.items() if value}


def write_entries(
    folder: Path, earlier: dict[str, Any], source_file: str, outcome: Outcome
) -> None:
    entries = earlier | {
        column.stem: _entry(column, source_file, outcome.dropped_rows)
        for column in outcome.imported
    }
    text = json.dumps({"format_version": FORMAT_VERSION, "columns": entries}, indent=2)
    (folder / FILE_NAME).write_text(text + "\n", encoding="utf-8")


def leftover_notes(earlier: dict[str, Any], source_file: str, outcome: Outcome) -> list[str]:
    """Warns of columns from earlier imports that would pass for this one's, row for row."""
    replaced = {column.stem for column in outcome.imported}
    failed = {column.source.name for column in outcome.skipped if column.has_failed}
    leftovers = [
        f"{stem}.npy"
        for stem, entry in earlier.items()
        if stem not in replaced
        and (
            entry.get("source_name") in failed
            or (
                entry.get("source_file") == source_file
                and (outcome.dropped_rows or entry.get("dropped_rows"))
            )
        )
    ]
    note = "left from an earlier import, whose rows may not line up with these: "
    return [note + ", ".join(leftovers)] if leftovers else []
