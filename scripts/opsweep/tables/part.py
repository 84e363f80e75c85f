"""One file of a table, and how DuckDB is to read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from opsweep.errors import InputError
from opsweep.tables.database import first_line, query
from opsweep.tables.options import Options


@dataclass(frozen=True)
class Part:
    """`scan` is the SQL that reads `data`: the file itself, or its tidied copy."""

    data: Path
    scan: str
    explain: Callable[[duckdb.Error], str]
    names: list[str]
    types: list[str | None]
    separator: str | None = None
    is_padded: bool = False
    notes: list[str] = field(default_factory=list)


def _explain(error: duckdb.Error) -> str:
    return f"the Parquet file cannot be read: {first_line(error)}"


def open_parquet(path: Path, options: Options) -> Part:
    if options.skip or options.separator or options.quoting:
        raise InputError("--skip, --separator and --quote are for text files, and this is Parquet")
    scan = "read_parquet({file})"
    try:
        with query(f"DESCRIBE FROM {scan}", path) as result:
            schema = result.fetchall()
    except duckdb.Error as error:
        raise InputError(_explain(error)) from None
    names = options.names or [name for name, *_ in schema]
    if len(names) != len(schema):
        raise InputError(f"--names gives {len(names)} names for {len(schema)} columns")
    return Part(path, scan, _explain, names, [declared for _, declared, *_ in schema])
