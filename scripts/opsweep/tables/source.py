"""A table's files as one DuckDB relation, whose columns are called c0, c1, ..."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd

from opsweep.errors import InputError, quoted
from opsweep.tables.database import query
from opsweep.tables.names import match_keys
from opsweep.tables.options import Options
from opsweep.tables.part import Part, open_parquet
from opsweep.tables.table_files import TableFile, file_format
from opsweep.tables.text_part import SAMPLE_ROWS, open_text_part


@dataclass(frozen=True)
class SourceColumn:
    """`declared_type` is None where there is none, or the parts disagree."""

    index: int
    name: str
    declared_type: str | None


@dataclass(frozen=True)
class _Member:
    file: TableFile
    part: Part

    @property
    def keys(self) -> dict[str, str | None]:
        return {key: value for key, value in self.file.keys.items() if key not in self.part.names}

    @property
    def names(self) -> list[str]:
        return [*self.part.names, *self.keys]


def _open_members(files: list[TableFile], options: Options, scratch: Path) -> list[_Member]:
    members: list[_Member] = []
    for number, file in enumerate(files):
        earlier_names = members[0].part.names if members else []
        try:
            if (name := file_format(file.path)) == "Parquet":
                part: Part | None = open_parquet(file.path, options)
            else:
                copy = scratch / f"{number}.rows"
                part = open_text_part(file.path, name, options, earlier_names, copy)
        except InputError as error:
            raise InputError(f"{file.path}: {error}") from None
        if part:
            members.append(_Member(file, part))
    if not members:
        raise InputError(f"{files[0].path}: the file has no rows")
    return members


class Source:
    def __init__(self, name: str, files: list[TableFile], options: Options, scratch: Path) -> None:
        self.name = name
        self._members = _open_members(files, options, scratch)
        self._first_rows: list[int] = []
        first = self._members[0]
        self._indexes = {key: index for index, key in enumerate(match_keys(first.names))}
        types: list[set[str | None]] = [set() for _ in first.names]
        for member in self._members:
            declared = [*member.part.types, *(None for _ in member.keys)]
            for index, declared_type in zip(self._order(member), declared, strict=True):
                types[index].add(declared_type)
        self.columns = [
            SourceColumn(index, name, types[index].pop() if len(types[index]) == 1 else None)
            for index, name in enumerate(first.names)
        ]
        self.separator, self.is_padded = first.part.separator, first.part.is_padded
        self.notes = list(dict.fromkeys(n for member in self._members for n in member.part.notes))

    def _order(self, member: _Member) -> list[int]:
        """Where each of a part's columns stands in the table."""
        keys = match_keys(member.names)
        if odd := sorted(set(keys) ^ set(self._indexes)):
            raise InputError(
                f"{self._members[0].file.path} and {member.file.path} are not parts of one table: "
                f"only one has a column {quoted(odd[0])}. Import each table by itself"
            )
        return [self._indexes[key] for key in keys]

    @contextmanager
    def _query(
        self, member: _Member, sql: str, parameters: Sequence[object] = ()
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        keys = ", ?::VARCHAR" * len(member.keys)
        aliases = ", ".join(f"c{index}" for index in self._order(member))
        source = f"WITH source({aliases}) AS (SELECT *{keys} FROM {member.part.scan})"
        try:
            with query(
                f"{source} {sql}", member.part.data, [*member.keys.values(), *parameters]
            ) as result:
                yield result
        except duckdb.Error as error:
            raise InputError(f"{member.file.path}: {member.part.explain(error)}") from None

    def sample(self, columns: list[SourceColumn]) -> dict[int, list[str]]:
        """The first rows' cells as text, by the column's index."""
        cells = ", ".join(f"c{column.index}::VARCHAR" for column in columns)
        rows: list[tuple[str | None, ...]] = []
        for member in self._members:
            if columns and (missing := SAMPLE_ROWS - len(rows)):
                with self._query(member, f"SELECT {cells} FROM source LIMIT {missing}") as result:
                    rows += result.fetchall()
        return {c.index: [row[i] or "" for row in rows] for i, c in enumerate(columns)}

    def chunks(
        self, sql: str, parameters: Sequence[object], vectors: int
    ) -> Iterator[pd.DataFrame]:
        """The result of a query of `source`, in the files' order, `vectors` of 2048 rows each."""
        self._first_rows, rows = [], 0
        for member in self._members:
            self._first_rows.append(rows)
            with self._query(member, sql, parameters) as result:
                while len(chunk := result.fetch_df_chunk(vectors)):
                    yield chunk
                    rows += len(chunk)

    def place(self, row: int) -> str:
        """Where the user finds a row, counted from 0, that `chunks` has given."""
        number = bisect_right(self._first_rows, row) - 1
        part = f" of {self._members[number].file.path}" if len(self._members) > 1 else ""
        return f"row {row - self._first_rows[number] + 1}{part}"
