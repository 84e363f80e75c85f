"""`columns.json`: what the integers in an imported folder stand for."""

import json
from pathlib import Path
from typing import Any

from opsweep.errors import InputError
from opsweep.tables.outcome import Imported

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


def write_entries(
    folder: Path, earlier: dict[str, Any], table: Path, columns: list[Imported]
) -> None:
    entries = earlier | {
        column.stem: {
            "source_file": table.name,
            "source_name": column.source.name,
            "source_type": column.source.declared_type or "text",
            "kind": column.kind,
            "scale": column.scale,
            "dtype": column.dtype,
            "rows": column.rows,
        }
        for column in columns
    }
    text = json.dumps({"format_version": FORMAT_VERSION, "columns": entries}, indent=2)
    (folder / FILE_NAME).write_text(text + "\n", encoding="utf-8")
