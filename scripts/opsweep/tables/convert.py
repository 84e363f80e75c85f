"""Streams a table's rows into one spool a column, in a single pass and bounded memory."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from opsweep.errors import InputError, quoted
from opsweep.tables.numbers import LARGEST_SCALE, Scaled
from opsweep.tables.plan import Planned, is_null
from opsweep.tables.readers import Reader, StoredNumber
from opsweep.tables.source import Source
from opsweep.tables.spool import INT64_RANGE, Spool

_VECTORS_IN_A_CHUNK = 64  # of 2048 rows each


def _expressions(column: Planned) -> str:
    index, reader = column.source.index, column.reader
    cell, digits = f"c{index}", f"digits{index}"
    return (
        f"{reader.digits_sql(cell)} AS {digits}, "
        f"CASE WHEN {digits} IS NULL THEN 0 ELSE {reader.scale_sql(cell)} END::TINYINT "
        f"AS scale{index}, "
        f"CASE WHEN {digits} IS NULL THEN {cell}::VARCHAR END AS unread{index}"
    )


def _parse(cell: str, reader: Reader) -> Scaled:
    if is_null(cell):
        raise InputError("is a null; fill it in, or leave the column out with --columns")
    value = reader.parse(cell)
    if value.digits not in INT64_RANGE or value.scale > LARGEST_SCALE:
        raise InputError("does not fit in 64 bits; fix it, or leave the column out with --columns")
    return value


def _values(
    chunk: pd.DataFrame, column: Planned, rows_before: int
) -> tuple[NDArray[np.int64], NDArray[np.int8]]:
    index = column.source.index
    digits = chunk[f"digits{index}"].to_numpy(np.int64, copy=True, na_value=0)
    scales = chunk[f"scale{index}"].to_numpy(np.int8, copy=True)
    unread_rows = np.flatnonzero(chunk[f"digits{index}"].isna())
    parsed: dict[str, Scaled] = {}
    for row, text in zip(unread_rows, chunk[f"unread{index}"].iloc[unread_rows], strict=True):
        cell = text.strip() if isinstance(text, str) else ""
        if cell not in parsed:
            try:
                parsed[cell] = _parse(cell, column.reader)
            except InputError as error:
                value = quoted(cell) if cell else "the empty cell"
                raise InputError(
                    f"column {quoted(column.source.name)}, row {rows_before + row + 1}: "
                    f"{value} {error}"
                ) from None
        digits[row], scales[row] = parsed[cell]

    # 12.0 is how a whole number prints after a trip through a float; as a key it must stay 12.
    whole = np.flatnonzero(scales == 1)
    whole = whole[digits[whole] % 10 == 0]
    digits[whole] //= 10
    scales[whole] = 0
    return digits, scales


def spool_columns(source: Source, columns: list[Planned], scratch: Path) -> list[Spool]:
    spools = [
        Spool(
            scratch / f"{column.source.index}.spool",
            least_scale=column.reader.scale if isinstance(column.reader, StoredNumber) else 0,
        )
        for column in columns
    ]
    with source.select(", ".join(map(_expressions, columns))) as result:
        while len(chunk := result.fetch_df_chunk(_VECTORS_IN_A_CHUNK)):
            for column, spool in zip(columns, spools, strict=True):
                spool.append(*_values(chunk, column, spool.rows))
    return spools
