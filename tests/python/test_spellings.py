"""Single cells: numbers and dates."""

from datetime import date, datetime, timedelta, timezone
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsweep import InputError
from opsweep.tables.dates import parse_moment
from opsweep.tables.numbers import Scaled, parse_number

seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(
    digits=st.integers(-(2**63), 2**63 - 1),
    scale=st.integers(0, 18),
    marks=st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", "."), (",", "\u202f")]),
)
def test_a_written_number_reads_back_exactly(digits, scale, marks):
    decimal, thousands = marks
    text = f"{Decimal(digits).scaleb(-scale):,f}".translate({46: decimal, 44: thousands})
    assert parse_number(text, decimal) == (digits, scale)


@pytest.mark.parametrize("text", ["-1.50", "\u22121.50", "(1.50)", "1.50-", "-1,50"])
def test_every_minus_sign_is_read(text):
    assert parse_number(text, None) == (-150, 2)


@pytest.mark.parametrize("text", ["", ".", "-", "--1", "1,23,4", "1 2", "2²", "1e", "e5", "inf"])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        parse_number(text, None)


@seeded
@given(
    day=st.dates(min_value=date(1000, 1, 1)),
    spelling=st.sampled_from(
        [
            *((form, None) for form in ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y")),
            *((form, None) for form in ("%d %B %Y", "%b %d, %Y", "%Y-%m-%d 00:00:00")),
            ("%d/%m/%Y", "dmy"),
            ("%m/%d/%Y", "mdy"),
        ]
    ),
)
def test_a_written_date_reads_back_as_its_midnight(day, spelling):
    form, order = spelling
    midnight = (day - date(1970, 1, 1)) // timedelta(microseconds=1)
    assert parse_moment(day.strftime(form), order) == (midnight, 6)


@seeded
@given(
    moment=st.datetimes(min_value=datetime(1000, 1, 2), max_value=datetime(9999, 1, 1)),
    offset=st.integers(-12 * 60, 14 * 60),
    form=st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f%z", "%b %d, %Y %I:%M:%S.%f %p %z"]),
)
def test_a_written_timestamp_reads_back_in_utc(moment, offset, form):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=offset)))
    since_1970 = moment - datetime(1970, 1, 1, tzinfo=timezone.utc)
    assert parse_moment(moment.strftime(form), None) == (since_1970 // timedelta(microseconds=1), 6)


@pytest.mark.parametrize(("digits", "scale"), [(1005, 3), (-1005, 3), (1004, 3), (-4, 3), (7, 0)])
def test_halves_round_away_from_zero(digits, scale):
    rounded = Decimal(digits).scaleb(2 - scale).quantize(1, ROUND_HALF_UP)
    assert Scaled(digits, scale).rounded(2) == (rounded, 2)
