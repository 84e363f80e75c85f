"""Dates and timestamps as people write them, read as seconds since 1970-01-01 in UTC."""

import re
from collections.abc import Iterable
from datetime import date

from opsweep.errors import InputError
from opsweep.tables.numbers import Scaled

SECONDS_IN_A_DAY = 86_400
MICROSECONDS, NANOSECONDS = 6, 9  # as scales of a number of seconds
_EPOCH = date(1970, 1, 1)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}

_DAY = r"(?P<day>\d{1,2})"
_MONTH = r"(?P<month>\d{1,2})"
_NAMED_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_YEAR = r"(?P<year>\d{4}|\d{2})"
_TIME = (
    r"(?:(?:t|,? )(?P<hour>\d{1,2}):(?P<minute>\d\d)"
    r"(?::(?P<seconds>\d\d)(?:[.,](?P<fraction>\d{1,9})0*)?)?(?:\s?(?P<half>[ap]m))?"
    r" ?(?:z|utc|gmt|(?P<sign>[+-])(?P<zone_hours>[01]\d)(?::?(?P<zone_minutes>[0-5]\d))?)?)?"
)
_SPELLINGS = [
    re.compile(spelling + _TIME)
    for spelling in (
        rf"(?P<year>\d{{4}})[-/.]{_MONTH}[-/.]{_DAY}",
        rf"{_DAY}\.{_MONTH}\.(?P<year>\d{{4}})",
        rf"{_DAY}[ -]{_NAMED_MONTH}[ -]{_YEAR}",
        rf"{_NAMED_MONTH} {_DAY},? {_YEAR}",
        rf"(?P<first>\d{{1,2}})[-/](?P<second>\d{{1,2}})[-/]{_YEAR}",
    )
]


def _fields(cell: str) -> dict[str, str]:
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(cell.lower()):
            return match.groupdict("")
    return {}


def _proven_order(fields: dict[str, str]) -> str | None:
    if "first" not in fields:
        return None
    if int(fields["first"]) > 12:
        return "dmy"
    return "mdy" if int(fields["second"]) > 12 else None


def _day_and_month(fields: dict[str, str], order: str | None) -> tuple[int, int]:
    if "first" not in fields:
        return int(fields["day"]), _MONTHS.get(fields["month"]) or int(fields["month"])
    first, second = int(fields["first"]), int(fields["second"])
    order = order or _proven_order(fields)
    if order is None and first != second:
        raise InputError("may be day first or month first; pass --date-order dmy or mdy")
    return (first, second) if order == "dmy" else (second, first)


def _seconds_after_midnight(fields: dict[str, str]) -> int:
    hour, minute, second, zone_hours, zone_minutes = (
        int(fields[name] or 0)
        for name in ("hour", "minute", "seconds", "zone_hours", "zone_minutes")
    )
    if hour > (12 if fields["half"] else 23) or minute > 59 or second > 59:
        raise InputError("has a time that is not on the clock")
    if fields["half"]:
        hour = hour % 12 + (12 if fields["half"] == "pm" else 0)
    zone = (60 * zone_hours + zone_minutes) * (-1 if fields["sign"] == "-" else 1)
    return 60 * (60 * hour + minute - zone) + second


def parse_moment(cell: str, order: str | None) -> Scaled:
    """Read `cell`. With no order of day and month known, it must have only one reading."""
    fields = _fields(cell)
    if not fields:
        raise InputError("is not a date; fix it, or keep the column as text with --text")
    if len(fields["year"]) < 4:
        raise InputError("has no century; write the year with four digits")
    day, month = _day_and_month(fields, order)
    try:
        days = (date(int(fields["year"]), month, day) - _EPOCH).days
    except ValueError:
        raise InputError(f"is not in the calendar, read as day {day} of month {month}") from None
    seconds = days * SECONDS_IN_A_DAY + _seconds_after_midnight(fields)
    fraction = fields["fraction"].rstrip("0")
    scale = MICROSECONDS if len(fraction) <= MICROSECONDS else NANOSECONDS
    return Scaled(seconds * 10**scale + int(fraction.ljust(scale, "0")), scale)


def looks_like_moment(cell: str) -> bool:
    return bool(_fields(cell))


def proven_date_orders(cells: Iterable[str]) -> set[str]:
    """The orders that some cell cannot be read without: 31/01/2024 proves `dmy`."""
    return {order for cell in cells if (order := _proven_order(_fields(cell)))}
