"""Writes a frame as Parquet, through DuckDB."""

from pathlib import Path

import duckdb
import pandas as pd

from opsweep.errors import InputError
from opsweep.files import replacing


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    # A column has one type in Parquet, and only text holds both `auto` and 256, or 2^64 - 1.
    texts = [name for name in table.columns if not pd.api.types.is_numeric_dtype(table[name])]
    typed = table.astype(dict.fromkeys(texts, "string"))
    with replacing(path) as partial, duckdb.connect() as connection:
        try:
            connection.from_df(typed).write_parquet(str(partial.absolute()))
        except duckdb.IOException as error:
            raise InputError(f"cannot write {path}: {error}") from None
