"""Holds a column on disk until its last row has settled its scale and width."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from opsweep.errors import InputError

NULL_SCALE = -1
INT64_RANGE = range(-(2**63), 2**63)
_POWERS_OF_TEN = 10 ** np.arange(19, dtype=np.int64)

Integers = NDArray[np.int64]


class CellError(InputError):
    """A cell that cannot be converted. `row` counts from 0."""

    def __init__(self, row: int, complaint: str) -> None:
        super().__init__(complaint)
        self.row = row


class Spool:
    def __init__(self, path: Path, least_scale: int) -> None:
        self._path = path
        self._path.write_bytes(b"")
        self._chunk_rows: list[int] = []
        # The least and the greatest digits of each scale, with their rows.
        self._extremes: dict[int, list[tuple[int, int]]] = {}
        self.scale = least_scale
        self.rows = self.nulls = 0

    def append(self, digits: Integers, scales: NDArray[np.int8]) -> None:
        """Add the values `digits / 10**scales`. A null is 0 with `NULL_SCALE`."""
        for scale in range(max(int(scales.min()), 0), int(scales.max()) + 1):
            if (rows := np.flatnonzero(scales == scale)).size:
                values = digits[rows]
                extremes = self._extremes.get(scale, []) + [
                    (int(values[i]), self.rows + int(rows[i]))
                    for i in (values.argmin(), values.argmax())
                ]
                self._extremes[scale] = [min(extremes), max(extremes)]
                self.scale = max(self.scale, scale)
        self._chunk_rows.append(len(digits))
        self.rows += len(digits)
        self.nulls += int(np.count_nonzero(scales == NULL_SCALE))
        with self._path.open("ab") as file:
            digits.tofile(file)
            scales.tofile(file)

    def check_range(self) -> None:
        for scale, extremes in self._extremes.items():
            for digits, row in extremes:
                if digits * 10 ** (self.scale - scale) not in INT64_RANGE:
                    raise CellError(
                        row,
                        f"'{Decimal(digits).scaleb(-scale):f}' does not fit in 64 bits with the "
                        f"column's {self.scale} decimal places; round it with --scale COLUMN=N",
                    )

    def chunks(self) -> Iterator[tuple[slice, Integers, NDArray[np.bool_]]]:
        """Which rows, their values at the column's scale, and which of them are null."""
        start = 0
        with self._path.open("rb") as file:
            for rows in self._chunk_rows:
                values, scales = np.fromfile(file, np.int64, rows), np.fromfile(file, np.int8, rows)
                if self._extremes.keys() != {self.scale}:
                    # Only a zero can be shifted past the last power and still be in range.
                    values *= _POWERS_OF_TEN.take(self.scale - scales, mode="clip")
                yield slice(start, start + rows), values, scales == NULL_SCALE
                start += rows

    def discard(self) -> None:
        self._path.unlink()
