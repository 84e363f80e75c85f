"""How a column's cells become integers.

DuckDB converts the cells that are written plainly, and gives NULL for the rest. Those few go
through `parse`, which knows the other spellings and says what is wrong with a bad cell.
"""

from dataclasses import dataclass
from typing import Protocol

from opsweep.tables.dates import parse_date
from opsweep.tables.numbers import LARGEST_SCALE, Scaled, parse_number

_EPOCH_SQL = "DATE '1970-01-01'"


class Reader(Protocol):
    def digits_sql(self, cell: str) -> str: ...

    def scale_sql(self, cell: str) -> str: ...

    def parse(self, cell: str) -> Scaled: ...


@dataclass(frozen=True)
class WrittenNumber:
    """Numbers in text. A float counts as its shortest decimal spelling."""

    decimal_mark: str | None

    def digits_sql(self, cell: str) -> str:
        text = f"{cell}::VARCHAR"
        if self.decimal_mark:
            plain = f" *-?[0-9]+(?:[{self.decimal_mark}][0-9]+)?"
            digits = f"replace({text}, '{self.decimal_mark}', '')"
        else:
            plain, digits = " *-?[0-9]+", text
        # The pattern comes first, because a cast alone would round 1.5 and accept 0x10.
        return (
            f"CASE WHEN strlen({text}) <= {LARGEST_SCALE} AND regexp_full_match({text}, '{plain}') "
            f"THEN TRY_CAST({digits} AS BIGINT) END"
        )

    def scale_sql(self, cell: str) -> str:
        if not self.decimal_mark:
            return "0"
        text = f"{cell}::VARCHAR"
        return f"coalesce(strlen({text}) - nullif(strpos({text}, '{self.decimal_mark}'), 0), 0)"

    def parse(self, cell: str) -> Scaled:
        return parse_number(cell, self.decimal_mark)


@dataclass(frozen=True)
class WrittenDate:
    order: str | None

    def digits_sql(self, cell: str) -> str:
        text = f"{cell}::VARCHAR"
        return (
            f"CASE WHEN regexp_full_match({text}, ' *[1-9][0-9]{{3}}-[0-9]{{2}}-[0-9]{{2}}') "
            f"THEN TRY_CAST({text} AS DATE) - {_EPOCH_SQL} END"
        )

    def scale_sql(self, cell: str) -> str:
        return "0"

    def parse(self, cell: str) -> Scaled:
        return Scaled(parse_date(cell, self.order), 0)


@dataclass(frozen=True)
class StoredNumber:
    """Parquet's integers and decimals."""

    scale: int

    def digits_sql(self, cell: str) -> str:
        digits = f"replace({cell}::VARCHAR, '.', '')" if self.scale else cell
        return f"TRY_CAST({digits} AS BIGINT)"

    def scale_sql(self, cell: str) -> str:
        return str(self.scale)

    def parse(self, cell: str) -> Scaled:
        return parse_number(cell, ".")


@dataclass(frozen=True)
class StoredDate(WrittenDate):
    """Parquet's dates."""

    def digits_sql(self, cell: str) -> str:
        return f"CASE WHEN isfinite({cell}) THEN {cell} - {_EPOCH_SQL} END"
