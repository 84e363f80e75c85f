"""Numbers as people write them, read exactly."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from opsweep.errors import InputError

LARGEST_SCALE = 38
_NULL_SPELLINGS = {"", "\\n", "na", "n/a", "#n/a", "nan", "none", "null"}


class Scaled(NamedTuple):
    """The number `digits / 10**scale`."""

    digits: int
    scale: int

    def rounded(self, scale: int) -> "Scaled":
        """To `scale` decimal places, with halves away from zero as in SQL."""
        unit = 10**self.scale
        size = (2 * abs(self.digits) * 10**scale + unit) // (2 * unit)
        return Scaled(-size if self.digits < 0 else size, scale)


def _unsigned_pattern(mark: str, thousands: str) -> re.Pattern[str]:
    gap = rf"(?P<gap>[{thousands}\s'\u2019_])"
    grouped = rf"[1-9]\d{{0,2}}{gap}\d{{3}}(?:(?P=gap)\d{{3}}){{0,30}}"
    return re.compile(
        rf"(?=[{mark}]?\d)(?P<whole>\d{{0,400}}|{grouped})(?:[{mark}](?P<fraction>\d{{0,400}}))?"
        r"(?:[eE](?P<exponent>[+-]?\d{1,3}))?"
    )


_UNSIGNED = {".": _unsigned_pattern(".", ","), ",": _unsigned_pattern(",", ".")}
_NEGATIVE = re.compile(r"[-\u2212](.+)|(.+)-|\((.+)\)")
_UNIT = re.compile(r"[$€£¥%]|\s[^\W\d]{1,3}$")


def _read(cell: str, mark: str) -> Scaled | None:
    negative = _NEGATIVE.fullmatch(cell)
    unsigned = "".join(negative.groups("")) if negative else cell.removeprefix("+")
    match = _UNSIGNED[mark].fullmatch(unsigned)
    if not match:
        return None
    fraction = match["fraction"] or ""
    whole = match["whole"].replace(match["gap"], "") if match["gap"] else match["whole"]
    digits, scale = int(whole + fraction), len(fraction)
    if match["exponent"]:
        scale -= int(match["exponent"])
        digits, scale = digits * 10 ** max(-scale, 0), max(scale, 0)
        # The zeros of 4.000000e-02 are the format's padding, not the column's precision.
        while scale and digits % 10 == 0:
            digits, scale = digits // 10, scale - 1
    return Scaled(-digits if negative else digits, scale)


def parse_number(cell: str, mark: str | None) -> Scaled:
    """Read `cell`. With no decimal mark known, it must have only one reading."""
    readings = {_read(cell, candidate) for candidate in mark or _UNSIGNED}
    numbers = [reading for reading in readings if reading is not None]
    if len(numbers) > 1:
        raise InputError("may have a decimal or a thousands mark; pass --decimal point or comma")
    if numbers:
        return numbers[0]
    if mark and any(_read(cell, other) for other in _UNSIGNED):
        raise InputError(f"is not a number with the decimal mark {mark!r}; fix it or --decimal")
    if looks_like_number(cell):
        raise InputError("has a unit; remove it, or keep the column as text with --text")
    raise InputError("is not a number; fix it, or keep the column as text with --text")


def spells_null(cell: str) -> bool:
    return cell.strip().lower() in _NULL_SPELLINGS


def looks_like_number(cell: str) -> bool:
    """True also for `12 kg` and `$5`, whose columns must not pass for text unremarked."""
    bare = _UNIT.sub("", cell).strip()
    return any(_read(bare, mark) for mark in _UNSIGNED)


def proven_decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell cannot be read without: 0.04 proves the point, 1.234 nothing."""
    proven = set()
    for cell in cells:
        marks = [mark for mark in _UNSIGNED if _read(cell, mark)]
        if len(marks) == 1:
            proven.add(marks[0])
    return proven
