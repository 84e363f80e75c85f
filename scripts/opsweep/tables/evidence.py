"""What the first cells of columns without a type show about how they are written."""

from opsweep.tables.dates import looks_like_moment, proven_date_orders
from opsweep.tables.numbers import looks_like_number, proven_decimal_marks, spells_null
from opsweep.tables.options import Options
from opsweep.tables.readers import BOOLEANS, Boolean, Reader, WrittenMoment, WrittenNumber


def _only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None


class _Cells:
    def __init__(self, sample: list[str]) -> None:
        values = [cell.strip() for cell in sample if not spells_null(cell)]
        distinct = set(values)
        numbers = set(filter(looks_like_number, distinct))
        moments = set(filter(looks_like_moment, distinct - numbers))
        number_count = sum(cell in numbers for cell in values)
        moment_count = sum(cell in moments for cell in values)
        self.are_missing = not values
        # A majority decides, so that a stray cell is named and does not turn numbers into codes.
        self.are_text = len(values) > 2 * (number_count + moment_count)
        self.are_moments = moment_count > 0 and moment_count >= number_count
        self.are_booleans = self.are_text and all(cell.lower() in BOOLEANS for cell in distinct)
        self.have_commas = any("," in cell for cell in distinct)
        self.marks = set() if self.are_text else proven_decimal_marks(numbers)
        self.orders = set() if self.are_text else proven_date_orders(moments)


class Evidence:
    """A column that leaves its decimal mark or date order open follows the others."""

    def __init__(
        self, samples: dict[int, list[str]], separator: str | None, options: Options
    ) -> None:
        self._columns = {index: _Cells(sample) for index, sample in samples.items()}
        self._marks = {mark for cells in self._columns.values() for mark in cells.marks}
        self._orders = {order for cells in self._columns.values() for order in cells.orders}
        self._separator, self._options = separator, options

    def has_no_value(self, index: int) -> bool:
        return self._columns[index].are_missing

    def decimal_mark(self, index: int) -> str | None:
        own = self._columns[index]
        if self._options.decimal_mark:
            return self._options.decimal_mark
        if proven := own.marks or self._marks:
            return _only(proven)
        # Semicolons are the sign of a country where 1.234 is a thousand and more.
        return None if self._separator == ";" or own.have_commas else "."

    def reader(self, index: int) -> Reader | None:
        """None for text."""
        own = self._columns[index]
        if own.are_text:
            return Boolean() if own.are_booleans else None
        if own.are_moments:
            return WrittenMoment(self._options.date_order or _only(own.orders or self._orders))
        return WrittenNumber(self.decimal_mark(index))
