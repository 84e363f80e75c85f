"""Text and Parquet files as DuckDB relations whose columns are called c0, c1, ...

No user's text reaches SQL: columns go by position and files by descriptor, which also keeps
DuckDB from reading a path as a pattern or an address.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Protocol

import duckdb

from opsweep.errors import InputError, quoted
from opsweep.tables.layout import LONGEST_LINE, find_layout
from opsweep.tables.options import Options
from opsweep.tables.text_file import copy_rows, open_text

SAMPLE_ROWS = 10_000
_PARQUET_MAGIC = b"PAR1"


@dataclass(frozen=True)
class SourceColumn:
    index: int
    name: str
    declared_type: str | None
    sample: list[str]


class Source(Protocol):
    columns: list[SourceColumn]
    notes: list[str]
    separator: str | None

    def select(self, expressions: str) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
        """A running query over all rows, in the file's order."""


def _connect() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": ""}
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


class TextSource:
    def __init__(self, path: Path, options: Options, scratch: Path) -> None:
        with open_text(path) as text:
            lines = [
                line.replace("\0", "\ufffd") for line in islice(text, options.skip + SAMPLE_ROWS)
            ]
        if lines and "\ufffd" in lines[0][:8] and lines[0].count("\ufffd") > 2:
            raise InputError("the file is neither Parquet nor UTF-8 text; save it as UTF-8 CSV")
        try:
            layout = find_layout(path, lines, options)
        except csv.Error as error:
            raise InputError(f"the file is not a table: {error}") from None
        self._path, self._layout, self._scratch = path, layout, scratch
        self.notes = layout.notes
        self.separator: str | None = layout.dialect.separator
        self.columns = [
            SourceColumn(index, name, None, [row[index] for row in layout.sample if row[index:]])
            for index, name in enumerate(layout.names)
        ]

    @contextmanager
    def select(self, expressions: str) -> Iterator[duckdb.DuckDBPyConnection]:
        quote = '"' if self._layout.dialect.has_quotes else ""
        columns = ", ".join(f"c{column.index}: 'VARCHAR'" for column in self.columns)
        with TemporaryFile(dir=self._scratch) as rows, _connect() as connection:
            copy_rows(self._path, self._layout, rows)
            try:
                yield connection.execute(
                    f"SELECT {expressions} FROM read_csv('/dev/fd/{rows.fileno()}', "
                    f"columns = {{{columns}}}, delim = '{self.separator}', "
                    f"quote = '{quote}', escape = '{quote}', "
                    "auto_detect = false, header = false, strict_mode = true, "
                    f"max_line_size = {LONGEST_LINE}, buffer_size = {4 * LONGEST_LINE})"
                )
            except duckdb.Error as error:
                raise InputError(self._explain(str(error))) from None

    def _explain(self, message: str) -> str:
        """DuckDB's complaint, without its advice about options that opsweep does not have."""
        line = re.search(r"CSV Error on Line: (\d+)\s+Original Line:\s*(.*)", message)
        if not line:
            return message.partition("\n")[0]
        place = f"line {int(line[1]) + self._layout.lines_above_data}, {quoted(line[2])},"
        if "Expected Number of Columns" in message:
            return (
                f"{place} does not have {len(self.columns)} cells separated by "
                f"{self.separator!r}; fix or delete it, or pass --separator or --skip"
            )
        if "Maximum line size" in message:
            return f"{place} is longer than {LONGEST_LINE:,} bytes, or leaves a quote open"
        return f"{place} has a stray quote; inside a quoted cell, write a quote twice"


class ParquetSource:
    def __init__(self, path: Path, options: Options) -> None:
        if options.skip or options.separator:
            raise InputError("--skip and --separator are for text files, and this is Parquet")
        self._path = path
        self.notes: list[str] = []
        self.separator: str | None = None
        with self._query("DESCRIBE SELECT * FROM {file}") as result:
            schema = result.fetchall()
        names = options.names or [field[0] for field in schema]
        if len(names) != len(schema):
            raise InputError(f"--names gives {len(names)} names for {len(schema)} columns")
        with self._query(f"SELECT COLUMNS(*)::VARCHAR FROM {{file}} LIMIT {SAMPLE_ROWS}") as result:
            sample = result.fetchall()
        self.columns = [
            SourceColumn(index, name, schema[index][1], [(r[index] or "").strip() for r in sample])
            for index, name in enumerate(names)
        ]

    def select(self, expressions: str) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
        aliases = ", ".join(f"c{column.index}" for column in self.columns)
        return self._query(f"SELECT {expressions} FROM {{file}} AS source({aliases})")

    @contextmanager
    def _query(self, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._path.open("rb") as file, _connect() as connection:
            handle = f"/dev/fd/{file.fileno()}"
            try:
                # A timestamp must not fall on another day on another machine.
                connection.execute("SET TimeZone = 'UTC'")
                yield connection.execute(sql.replace("{file}", f"read_parquet('{handle}')"))
            except duckdb.Error as error:
                cause = str(error).partition("\n")[0].replace(handle, self._path.name)
                raise InputError(f"the Parquet file cannot be read: {cause}") from None


def open_source(path: Path, options: Options, scratch: Path) -> Source:
    """Tell the format by the content, since extensions are often wrong or missing."""
    if path.exists() and not path.is_file():
        raise InputError("is not a regular file")
    with path.open("rb") as file:
        is_parquet = file.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC
    return ParquetSource(path, options) if is_parquet else TextSource(path, options, scratch)
