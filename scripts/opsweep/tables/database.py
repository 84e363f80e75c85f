"""Queries DuckDB about one file at a time.

No user's text reaches SQL: columns go by position, values as parameters and files by descriptor,
which also keeps DuckDB from reading a path as a pattern or an address.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import duckdb


@cache
def _database() -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "temp_directory": "",
            # The cache knows a file by its name and time, and files take turns at a descriptor.
            "enable_external_file_cache": False,
            # Its time grows with the square of the number of columns.
            "disabled_optimizers": "common_subexpressions",
        }
    )
    # A timestamp must not fall on another day on another machine.
    database.execute("SET GLOBAL TimeZone = 'UTC'")
    return database


@contextmanager
def query(
    sql: str, path: Path, parameters: Sequence[object] = ()
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A running query, in whose text `{file}` stands for `path`."""
    with path.open("rb") as file, _database().cursor() as cursor:
        cursor.execute("SET enable_progress_bar = false")
        try:
            yield cursor.execute(sql.replace("{file}", f"'/dev/fd/{file.fileno()}'"), parameters)
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C
                raise KeyboardInterrupt from None
            raise


def first_line(error: duckdb.Error) -> str:
    return re.sub(r" ?['\"]/dev/fd/\d+['\"]", "", str(error).partition("\n")[0])
