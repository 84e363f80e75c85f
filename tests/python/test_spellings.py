"""Single cells: numbers and dates."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsweep import InputError
from opsweep.tables.dates import parse_date
from opsweep.tables.numbers import parse_number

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
def test_a_written_date_reads_back_as_days_since_1970(day, spelling):
    form, order = spelling
    assert parse_date(day.strftime(form), order) == (day - date(1970, 1, 1)).days
