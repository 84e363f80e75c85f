"""Streams a table's rows into one spool a column, in bounded memory."""

import re
from collections import defaultdict
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from opsweep.errors import InputError, quoted
from opsweep.tables import readers
from opsweep.tables.numbers import LARGEST_SCALE, Scaled
from opsweep.tables.options import Options
from opsweep.tables.outcome import Skipped
from opsweep.tables.plan import Planned
from opsweep.tables.readers import Reader, TooManyWordsError
from opsweep.tables.source import Source
from opsweep.tables.spool import INT64_RANGE, NULL_SCALE, CellError, Spool

_VECTORS_IN_A_CHUNK = 64  # of 2048 rows each
_VECTORS_OF_ALL_COLUMNS = 1024
_ROWS_WORTH_READING_AGAIN = 2**20


def stored_filler(reader: Reader, options: Options) -> int | None:
    """A whole number in `--nulls` is stored as it is in columns that hold no numbers or text."""
    is_coded = isinstance(reader, readers.WrittenMoment | readers.StoredDate | readers.Boolean)
    whole = re.fullmatch(r"[+-]?\d{1,18}", options.null_filler or "")
    return int(whole[0]) if is_coded and whole else None


def _parse(cell: str, reader: Reader) -> Scaled:
    value = reader.parse(cell)
    if value.digits not in INT64_RANGE or value.scale > LARGEST_SCALE:
        remedy = "round it with --scale COLUMN=N" if value.scale else "keep it as text with --text"
        raise InputError(f"does not fit in 64 bits; {remedy}")
    return value


def _read(cell: str | None, reader: Reader, options: Options) -> Scaled:
    if cell is not None and not reader.is_null(cell):
        return _parse(cell, reader)
    if options.drop_nulls or stored_filler(reader, options) is not None:
        return Scaled(0, NULL_SCALE)
    if options.null_filler is None:
        raise InputError("is a null; pass --nulls drop or --nulls VALUE")
    try:
        return _parse(options.null_filler, reader)
    except InputError as error:
        raise InputError(f"is a null, and --nulls {quoted(options.null_filler)} {error}") from None


def _sql(columns: list[Planned]) -> str:
    converted, selected = [], []
    for column in columns:
        cell, reader = f"c{column.source.index}", column.reader
        converted.append(f"{cell}, {reader.digits_sql(cell)} AS {cell}_digits")
        selected.append(f"{cell}_digits")
        if_unread = f"CASE WHEN {cell}_digits IS NULL THEN"
        if not reader.leaves_only_nulls:
            selected.append(f"{if_unread} {cell}::VARCHAR END AS {cell}_unread")
        if scale := reader.scale_sql(cell):
            selected.append(f"{if_unread} 0 ELSE {scale} END::TINYINT AS {cell}_scale")
    return f"SELECT {', '.join(selected)} FROM (SELECT {', '.join(converted)} FROM source)"


def _append(chunk: pd.DataFrame, column: Planned, spool: Spool, options: Options) -> None:
    name, reader = f"c{column.source.index}", column.reader
    digits = chunk[f"{name}_digits"].to_numpy(np.int64, copy=True, na_value=0)
    scales = np.full(len(chunk), chunk.get(f"{name}_scale", reader.least_scale), np.int8)

    if (rows := np.flatnonzero(chunk[f"{name}_digits"].isna())).size:
        cells = np.full(rows.size, None)
        if not reader.leaves_only_nulls:
            texts = chunk[f"{name}_unread"].iloc[rows]
            cells = np.where(texts.isna(), cells, texts.to_numpy())
        # pandas.factorize would take strings that differ only after a NUL for the same.
        distinct: dict[str | None, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
        values: list[int] = []
        for cell, code in distinct.items():
            try:
                values += _read(cell, reader, options)
            except TooManyWordsError:
                raise
            except InputError as error:
                shown = quoted(cell.strip()) if cell and cell.strip() else "the empty cell"
                row = spool.rows + int(rows[np.argmax(codes == code)])
                raise CellError(row, f"{shown} {error}") from None
        digits[rows], scales[rows] = np.reshape(values, (-1, 2))[codes].T

    # 12.0 is how a whole number prints after a trip through a float; as a key it must stay 12.
    whole = np.flatnonzero(scales == 1)
    whole = whole[digits[whole] % 10 == 0]
    digits[whole] //= 10
    scales[whole] = 0
    spool.append(digits, scales)


class Conversion:
    """Ends with a spool for each column that could be converted, and a reason for each other."""

    def __init__(
        self, source: Source, columns: list[Planned], options: Options, scratch: Path
    ) -> None:
        self._source, self._options, self._scratch = source, options, scratch
        self._columns = {column.stem: column for column in columns}
        self._spools: dict[str, Spool] = {}
        self.failed: list[Skipped] = []

    def run(self) -> list[tuple[Planned, Spool]]:
        while self._columns and not self._read_to_the_end():
            pass
        for column in list(self._columns.values()):
            spool = self._spools[column.stem]
            try:
                spool.check_range()
                if self._options.drop_nulls and 0 < spool.rows == spool.nulls:
                    raise InputError("holds only nulls, so --nulls drop would leave no row")
            except InputError as error:
                self._give_up(column, error)
        return [(column, self._spools[stem]) for stem, column in self._columns.items()]

    def _read_to_the_end(self) -> bool:
        columns = list(self._columns.values())
        for column in columns:
            path = self._scratch / f"{column.source.index}.spool"
            self._spools[column.stem] = Spool(path, column.reader.least_scale)
        vectors = min(_VECTORS_IN_A_CHUNK, _VECTORS_OF_ALL_COLUMNS // len(columns) or 1)
        parameters = [value for column in columns for value in column.reader.parameters]
        rows = 0
        for chunk in self._source.chunks(_sql(columns), parameters, vectors):
            rows += len(chunk)
            has_useless_text = False
            for column in list(self._columns.values()):
                try:
                    _append(chunk, column, self._spools[column.stem], self._options)
                except InputError as error:
                    self._give_up(column, error)
                    has_useless_text |= isinstance(error, TooManyWordsError)
            # Fetching a column of comments would take longer than starting again without it.
            if not self._columns or (has_useless_text and rows <= _ROWS_WORTH_READING_AGAIN):
                return False
        return True

    def _give_up(self, column: Planned, error: InputError) -> None:
        place = f"{self._source.place(error.row)}: " if isinstance(error, CellError) else ""
        failure = Skipped(column.source, f"{place}{error}", has_failed=True)
        if column.is_asked_for:
            raise InputError(f"{self._source.name}: {failure}")
        self.failed.append(failure)
        del self._columns[column.stem]
        self._spools.pop(column.stem).discard()
