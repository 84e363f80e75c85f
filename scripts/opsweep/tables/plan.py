"""Decides which columns are imported, how each is read, and what its file is called."""

import difflib
import re
import unicodedata
from dataclasses import dataclass

from opsweep.errors import InputError, quoted
from opsweep.tables.dates import looks_like_date, proven_date_orders
from opsweep.tables.numbers import looks_like_number, proven_decimal_marks
from opsweep.tables.options import Options
from opsweep.tables.readers import Reader, StoredDate, StoredNumber, WrittenDate, WrittenNumber
from opsweep.tables.source import Source, SourceColumn

_NULL_SPELLINGS = {"", "\\n", "na", "n/a", "#n/a", "nan", "none", "null"}
_STORED_NUMBER = re.compile(r"U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(\d+,(?P<scale>\d+)\)")


@dataclass(frozen=True)
class Planned:
    source: SourceColumn
    stem: str
    reader: Reader


@dataclass(frozen=True)
class Skipped:
    source: SourceColumn
    reason: str


def is_null(cell: str) -> bool:
    return cell.lower() in _NULL_SPELLINGS


def file_stem(name: str) -> str:
    """A name that is safe as a file's: `../Ship Date` gives `Ship_Date`."""
    words = re.findall(r"\w+(?:-\w+)*", unicodedata.normalize("NFC", name))
    return "_".join(words)


def _match_key(name: str) -> str:
    return (file_stem(name) or name).lower()


def _only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None


class _Evidence:
    """What the sampled cells of one column show."""

    def __init__(self, column: SourceColumn) -> None:
        self.cells = [cell for cell in column.sample if not is_null(cell)]
        distinct = set(self.cells)
        numbers = set(filter(looks_like_number, distinct))
        dates = set(filter(looks_like_date, distinct))
        self.other = [cell for cell in self.cells if cell not in numbers and cell not in dates]
        date_count = sum(cell in dates for cell in self.cells)
        number_count = len(self.cells) - len(self.other) - date_count
        # A majority decides, so that a stray cell is an error and does not hide its column.
        self.is_text = len(self.other) > number_count + date_count
        self.is_date = date_count > 0 and date_count >= number_count
        is_written = column.declared_type in (None, "VARCHAR") and not self.is_text
        self.marks = proven_decimal_marks(numbers) if is_written else set()
        self.orders = proven_date_orders(dates) if is_written else set()


def _decimal_mark(own: _Evidence, table: list[_Evidence], separator: str | None) -> str | None:
    proven = own.marks or {mark for column in table for mark in column.marks}
    if proven:
        return _only(proven)
    # Semicolons are the sign of a country where 1.234 is a thousand and more.
    has_commas = any("," in cell for cell in own.cells)
    return None if separator == ";" or has_commas else "."


def _reader(
    column: SourceColumn, table: list[_Evidence], source: Source, options: Options
) -> Reader:
    own = table[column.index]
    if stored := _STORED_NUMBER.fullmatch(column.declared_type or ""):
        return StoredNumber(int(stored["scale"] or 0))
    if column.declared_type in ("FLOAT", "DOUBLE"):
        return WrittenNumber(".")
    if column.declared_type == "DATE":
        return StoredDate(None)
    if own.is_date or (column.declared_type or "").startswith("TIMESTAMP"):
        proven = own.orders or {order for other in table for order in other.orders}
        return WrittenDate(options.date_order or _only(proven))
    return WrittenNumber(options.decimal_mark or _decimal_mark(own, table, source.separator))


def _reason_to_skip(column: SourceColumn, evidence: _Evidence) -> str | None:
    declared = column.declared_type
    if declared and (declared in ("FLOAT", "DOUBLE", "DATE") or _STORED_NUMBER.fullmatch(declared)):
        return None
    if declared == "VARCHAR":
        return "text"
    if declared:
        holds_dates = declared.startswith("TIMESTAMP") and evidence.cells and not evidence.other
        return None if holds_dates else f"of type {declared}"
    if not evidence.cells:
        return f"no value in its first {len(column.sample):,} rows"
    if evidence.is_text:
        values = len(evidence.cells) - len(evidence.other)
        mixture = f" ({values:,} of {len(evidence.cells):,} cells are not)" if values else ""
        return f"text, such as {quoted(evidence.other[0])}{mixture}"
    return None


def _requested_stems(columns: list[SourceColumn], requested: list[str]) -> dict[int, str]:
    stems = {}
    for name in requested:
        matches = [column for column in columns if _match_key(column.name) == _match_key(name)]
        matches = [column for column in matches if column.name == name] or matches
        if not matches:
            names = [column.name for column in columns]
            close = difflib.get_close_matches(name.lower(), [n.lower() for n in names], n=1)
            hint = f" (did you mean {quoted(close[0])}?)" if close else ""
            raise InputError(
                f"there is no column {quoted(name)}{hint}; it has {', '.join(map(quoted, names))}"
            )
        stems.update({column.index: file_stem(name) for column in matches})
    return stems


def _refuse_shared_files(planned: list[Planned]) -> None:
    owners: dict[str, Planned] = {}
    for column in planned:
        owner = owners.setdefault(column.stem.lower(), column)
        if owner is not column:
            raise InputError(
                f"the columns {quoted(owner.source.name)} and {quoted(column.source.name)} would "
                f"both be {column.stem}.npy; rename one, or pick one with --columns"
            )


def plan_columns(source: Source, options: Options) -> tuple[list[Planned], list[Skipped]]:
    table = [_Evidence(column) for column in source.columns]
    requested = _requested_stems(source.columns, options.columns or [])
    planned, skipped = [], []
    for column in source.columns:
        if options.columns:
            reason = None if column.index in requested else "not in --columns"
        else:
            reason = _reason_to_skip(column, table[column.index])
        if reason:
            skipped.append(Skipped(column, reason))
            continue
        # Names typed on the command line keep their case; a file's header may come in any.
        own_stem = file_stem(column.name if options.names else column.name.lower())
        stem = requested.get(column.index, own_stem) or f"column{column.index + 1}"
        planned.append(Planned(column, stem, _reader(column, table, source, options)))

    if not planned:
        if not source.columns[0].sample:
            raise InputError("there are no rows below the header")
        reasons = "; ".join(f"{quoted(column.source.name)}: {column.reason}" for column in skipped)
        raise InputError(f"no column holds numbers or dates ({reasons})")
    _refuse_shared_files(planned)
    return planned, skipped
