"""Holds a column on disk until its last row has settled its scale and width."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opsweep.errors import InputError

INT64_RANGE = range(-(2**63), 2**63)
_INT32_RANGE = range(-(2**31), 2**31)
_POWERS_OF_TEN = 10 ** np.arange(19, dtype=np.int64)


class _Extreme(NamedTuple):
    value: Fraction
    row: int
    text: str


class Spool:
    def __init__(self, path: Path, least_scale: int) -> None:
        self._path = path
        self._path.touch()
        self._chunk_rows: list[int] = []
        self._extremes: list[_Extreme] = []
        self.scale = least_scale

    @property
    def rows(self) -> int:
        return sum(self._chunk_rows)

    def append(self, digits: NDArray[np.int64], scales: NDArray[np.int8]) -> None:
        """Add the values `digits / 10**scales`."""
        for scale in range(int(scales.min()), int(scales.max()) + 1):
            rows = np.flatnonzero(scales == scale)
            if rows.size:
                values = digits[rows]
                for row in (int(rows[values.argmin()]), int(rows[values.argmax()])):
                    value = Decimal(int(digits[row])).scaleb(-scale)
                    self._extremes.append(
                        _Extreme(Fraction(value), self.rows + row + 1, f"{value:f}")
                    )
                self.scale = max(self.scale, scale)
        self._extremes = [min(self._extremes), max(self._extremes)]
        self._chunk_rows.append(len(digits))
        with self._path.open("ab") as file:
            digits.tofile(file)
            scales.tofile(file)

    def limits(self) -> list[int]:
        """The least and the greatest scaled value; none for an empty column."""
        limits = [int(extreme.value * 10**self.scale) for extreme in self._extremes]
        for limit, extreme in zip(limits, self._extremes, strict=True):
            if limit not in INT64_RANGE:
                raise InputError(
                    f"row {extreme.row}: '{extreme.text}' does not fit in 64 bits with the "
                    f"column's {self.scale} decimal places; round the column, or leave it out "
                    "with --columns"
                )
        return limits

    def save(self, path: Path) -> str:
        """Write the `.npy` file, give up the spool's disk space, and return the type chosen."""
        dtype = "<i4" if all(limit in _INT32_RANGE for limit in self.limits()) else "<i8"
        with self._path.open("rb") as spool, path.open("wb") as file:
            header = {"descr": dtype, "fortran_order": False, "shape": (self.rows,)}
            np.lib.format.write_array_header_1_0(file, header)
            for rows in self._chunk_rows:
                digits = np.fromfile(spool, np.int64, rows)
                shifts = self.scale - np.fromfile(spool, np.int8, rows)
                # Only a zero can be shifted past the last power and still be within the limits.
                (digits * _POWERS_OF_TEN.take(shifts, mode="clip")).astype(dtype).tofile(file)
        self._path.unlink()
        return dtype
