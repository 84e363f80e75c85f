"""How a column's cells become integers.

DuckDB converts the cells that are written plainly, and gives NULL for the rest. Each distinct one
of those goes through `parse`, which knows the other spellings and says what is wrong with a cell.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

from opsweep.errors import InputError
from opsweep.tables.dates import MICROSECONDS, NANOSECONDS, SECONDS_IN_A_DAY, parse_moment
from opsweep.tables.numbers import LARGEST_SCALE, Scaled, parse_number, spells_null
from opsweep.tables.text_file import NOT_UTF8

BOOLEANS = ("false", "true")
_MOST_WORDS = 65_536
_MOST_WORDS_IN_SQL = 32
_INFINITE_NANOSECONDS = 2**63 - 1
_PLAIN_MOMENT = (
    " *[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"
    "([ T]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,6})?(Z|[+]00|[+]00:00)?)?"
)


class TooManyWordsError(InputError):
    pass


class Reader(ABC):
    least_scale = 0
    leaves_only_nulls = False  # to `parse`, which then needs no cell's text
    parameters: Sequence[object] = ()  # of `digits_sql`

    @abstractmethod
    def digits_sql(self, cell: str) -> str: ...

    def scale_sql(self, cell: str) -> str | None:
        """None if all that `digits_sql` reads has the least scale."""
        return None

    def is_null(self, cell: str) -> bool:
        return spells_null(cell)

    @abstractmethod
    def parse(self, cell: str) -> Scaled: ...


class WrittenNumber(Reader):
    """Numbers in text. A float counts as its shortest decimal spelling."""

    def __init__(self, decimal_mark: str | None) -> None:
        self.decimal_mark = decimal_mark

    def _if_plain(self, text: str, digits: str) -> str:
        fraction = f"(?:[{self.decimal_mark}][0-9]+)?" if self.decimal_mark else ""
        # The pattern comes first, because a cast alone would round 1.5 and accept 0x10.
        return (
            f"CASE WHEN strlen({text}) <= {LARGEST_SCALE} "
            f"AND regexp_full_match({text}, ' *-?[0-9]+{fraction}') "
            f"THEN TRY_CAST({digits} AS BIGINT) END"
        )

    def digits_sql(self, cell: str) -> str:
        text = f"{cell}::VARCHAR"
        return self._if_plain(text, f"replace({text}, '{self.decimal_mark or '.'}', '')")

    def scale_sql(self, cell: str) -> str | None:
        text, mark = f"{cell}::VARCHAR", self.decimal_mark
        return mark and f"coalesce(strlen({text}) - nullif(strpos({text}, '{mark}'), 0), 0)"

    def parse(self, cell: str) -> Scaled:
        return parse_number(cell.strip(), self.decimal_mark)


class RoundedNumber(WrittenNumber):
    def __init__(self, decimal_mark: str | None, places: int) -> None:
        self.decimal_mark, self.least_scale = decimal_mark, places

    def digits_sql(self, cell: str) -> str:
        text = f"{cell}::VARCHAR"
        rounded = f"TRY_CAST(replace({text}, ',', '.') AS DECIMAL(18, {self.least_scale}))"
        return self._if_plain(text, f"replace({rounded}::VARCHAR, '.', '')")

    def scale_sql(self, cell: str) -> None:
        return None

    def parse(self, cell: str) -> Scaled:
        return super().parse(cell).rounded(self.least_scale)


class StoredNumber(Reader):
    """Parquet's integers and decimals."""

    def __init__(self, scale: int, always_fits: bool) -> None:
        self.least_scale, self.leaves_only_nulls = scale, always_fits

    def digits_sql(self, cell: str) -> str:
        if self.leaves_only_nulls:
            return f"({cell} * {10**self.least_scale})::BIGINT"
        digits = f"replace({cell}::VARCHAR, '.', '')" if self.least_scale else cell
        return f"TRY_CAST({digits} AS BIGINT)"

    def parse(self, cell: str) -> Scaled:
        return parse_number(cell.strip(), ".")


class WrittenMoment(Reader):
    """Dates and timestamps in text, as seconds: only the last row shows which they are."""

    least_scale = MICROSECONDS

    def __init__(self, order: str | None = None) -> None:
        self.order = order

    def digits_sql(self, cell: str) -> str:
        return (
            f"CASE WHEN regexp_full_match({cell}::VARCHAR, '{_PLAIN_MOMENT}') "
            f"THEN epoch_us(TRY_CAST({cell}::VARCHAR AS TIMESTAMP)) END"
        )

    def parse(self, cell: str) -> Scaled:
        return parse_moment(cell.strip(), self.order)


class StoredMicroseconds(WrittenMoment):
    def digits_sql(self, cell: str) -> str:
        return f"CASE WHEN isfinite({cell}) THEN epoch_us({cell}) END"


class StoredNanoseconds(WrittenMoment):
    """Data frames save every timestamp so, and few have a use for the last three digits."""

    def digits_sql(self, cell: str) -> str:
        count = f"epoch_ns({cell})"
        return (
            f"CASE WHEN {count} % 1000 = 0 THEN {count} // 1000 "
            f"WHEN abs({count}) < {_INFINITE_NANOSECONDS} THEN {count} END"
        )

    def scale_sql(self, cell: str) -> str:
        return f"CASE WHEN epoch_ns({cell}) % 1000 = 0 THEN {MICROSECONDS} ELSE {NANOSECONDS} END"


class StoredDate(Reader):
    def digits_sql(self, cell: str) -> str:
        return f"CASE WHEN isfinite({cell}) THEN {cell} - DATE '1970-01-01' END"

    def parse(self, cell: str) -> Scaled:
        digits, scale = parse_moment(cell.strip(), None)
        days, time_of_day = divmod(digits, SECONDS_IN_A_DAY * 10**scale)
        if time_of_day:
            raise InputError("has a time of day, and the column holds dates")
        return Scaled(days, 0)


class Boolean(Reader):
    def digits_sql(self, cell: str) -> str:
        return f"CASE lower({cell}::VARCHAR) WHEN 'false' THEN 0 WHEN 'true' THEN 1 END"

    def parse(self, cell: str) -> Scaled:
        if (word := cell.strip().lower()) not in BOOLEANS:
            raise InputError("is neither true nor false; keep the column as text with --text")
        return Scaled(BOOLEANS.index(word), 0)


class Text(Reader):
    """Numbers the words as they come. They are sorted once all are known."""

    def __init__(
        self, sample: list[str], *, is_limited: bool, is_written: bool, is_padded: bool
    ) -> None:
        self.is_limited, self.is_written, self.is_padded = is_limited, is_written, is_padded
        # DuckDB numbers a few frequent words far faster than it hands them to Python.
        frequent = [
            cell
            for cell, _ in Counter(sample).most_common(_MOST_WORDS_IN_SQL)
            if cell and cell == self._word(cell) and not self.is_null(cell) and NOT_UTF8 not in cell
        ]
        self.words = {word: code for code, word in enumerate(frequent)}
        self.parameters = [frequent]

    def digits_sql(self, cell: str) -> str:
        return f"list_position(?::VARCHAR[], {cell}::VARCHAR) - 1"

    def _word(self, cell: str) -> str:
        return cell.strip(" ") if self.is_padded else cell

    def is_null(self, cell: str) -> bool:
        # Among words, NA is Namibia.
        return self.is_written and self._word(cell) in ("", "\\N")

    def parse(self, cell: str) -> Scaled:
        if self.is_written and NOT_UTF8 in cell:
            raise InputError("is not UTF-8; save the file as UTF-8")
        code = self.words.setdefault(self._word(cell), len(self.words))
        if self.is_limited and code >= _MOST_WORDS:
            raise TooManyWordsError(f"more than {_MOST_WORDS:,} distinct values; --text imports it")
        return Scaled(code, 0)
