"""Which files make up a table, and what format each is in."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from opsweep.errors import InputError

# Extensions are often wrong or missing, so the first bytes tell.
_SIGNATURES = {
    "Parquet": rb"PAR1",
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "bzip2 (.bz2)": rb"BZh\d(1AY|\x17rE)",
    "xz": rb"\xfd7zXZ",
    "lz4": rb"\x04\x22\x4d\x18",
    "zip": rb"PK\x03\x04",
    "7z": rb"7z\xbc\xaf",
}
_READABLE = ("text", "Parquet", "gzip", "zstd")
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


class TableFile(NamedTuple):
    """`keys` are the columns that a path such as `year=2024/part-0.parquet` holds."""

    path: Path
    keys: dict[str, str | None]


def file_format(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise InputError("is not a regular file")
    with path.open("rb") as file:
        start = file.read(16)
    name = next((name for name, magic in _SIGNATURES.items() if re.match(magic, start)), "text")
    if name not in _READABLE:
        remedy = "save it as CSV" if path.suffix.lower() in (".xlsx", ".ods") else "unpack it"
        raise InputError(f"is compressed with {name}, and only gzip and zstd are read; {remedy}")
    return name


def _counting_order(path: Path) -> list[str]:
    """Puts `lineitem.tbl.2` before `lineitem.tbl.10`."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), path.name), path.name]


def _files_below(folder: Path, keys: dict[str, str | None], output: Path) -> list[TableFile]:
    files = []
    for path in sorted(folder.iterdir(), key=_counting_order):
        name, (key, equals, value) = path.name, path.name.partition("=")
        if name == "_delta_log" or name.endswith(".metadata.json"):
            raise InputError(
                f"{folder} belongs to a Delta or Iceberg table, which keeps deleted rows among "
                "its files; export it as plain Parquet"
            )
        # Spark leaves `_SUCCESS` and `.crc` files beside its parts.
        if name.startswith(".") or (name.startswith("_") and not equals):
            continue
        if not path.is_dir():
            files.append(TableFile(path, keys))
        elif path.resolve() != output.resolve():
            own = {unquote(key): None if value == _HIVE_NULL else unquote(value)} if equals else {}
            files += _files_below(path, keys | own, output)
    return files


def list_files(paths: list[Path], output: Path) -> list[TableFile]:
    files = []
    for path in paths:
        found = _files_below(path, {}, output) if path.is_dir() else [TableFile(path, {})]
        if not found:
            raise InputError(f"{path}: the folder holds no files")
        files += found
    return files
