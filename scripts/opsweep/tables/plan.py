"""Decides which columns are imported, how each is read, and what its file is called."""

import re
from dataclasses import dataclass

from opsweep.errors import InputError, quoted
from opsweep.tables import readers
from opsweep.tables.evidence import Evidence
from opsweep.tables.names import file_stem, find_columns, told_apart
from opsweep.tables.options import Options
from opsweep.tables.outcome import DICTIONARY_SUFFIX, Skipped
from opsweep.tables.readers import Reader
from opsweep.tables.source import Source, SourceColumn
from opsweep.tables.text_part import SAMPLE_ROWS

_DIGITS_OF_A_FAST_DECIMAL = 18
_STORED_TEXT = ("VARCHAR", "UUID", "JSON")
_LONGEST_FILE_NAME = 255


@dataclass(frozen=True)
class Planned:
    """A column that was asked for by name stops the import if it cannot be converted."""

    source: SourceColumn
    stem: str
    reader: Reader
    is_asked_for: bool


def _stored_reader(declared_type: str | None) -> Reader | None:
    """For the types that need no look at the cells."""
    declared = declared_type or ""
    if re.fullmatch("U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)", declared):
        return readers.StoredNumber(0, always_fits=not re.search("UBIG|HUGE", declared))
    if decimal := re.fullmatch(r"DECIMAL\((\d+),(\d+)\)", declared):
        precision, scale = map(int, decimal.groups())
        return readers.StoredNumber(scale, precision + scale <= _DIGITS_OF_A_FAST_DECIMAL)
    if declared in ("FLOAT", "DOUBLE"):
        return readers.WrittenNumber(".")
    if re.fullmatch("TIMESTAMP(TZ)?_NS", declared):
        return readers.StoredNanoseconds()
    if re.fullmatch("TIMESTAMP(_S|_MS| WITH TIME ZONE)?", declared):
        return readers.StoredMicroseconds()
    return {"DATE": readers.StoredDate(), "BOOLEAN": readers.Boolean()}.get(declared)


class _Planner:
    def __init__(self, source: Source, options: Options) -> None:
        names = [column.name for column in source.columns]
        try:
            found = find_columns(names, [*(options.columns or []), *options.text, *options.scales])
        except InputError as error:
            raise InputError(f"{source.name}: {error}") from None
        self.typed = {found[name]: name for name in options.columns or []}
        self._text = {found[name] for name in options.text}
        self._places = {found[name]: places for name, places in options.scales.items()}
        if both := self._text & self._places.keys():
            raise InputError(f"{quoted(names[min(both)])} is in both --text and --scale")
        self.asked_for = set(found.values())
        untyped = [column for column in source.columns if not _stored_reader(column.declared_type)]
        self._samples = source.sample(untyped)
        self._evidence = Evidence(self._samples, source.separator, options)
        self._source = source

    def reason_to_skip(self, column: SourceColumn) -> str | None:
        declared = column.declared_type
        if column.index in self.asked_for:
            return None
        if self.typed:
            return "not in --columns"
        if declared is None and self._evidence.has_no_value(column.index):
            return f"no value in its first {SAMPLE_ROWS:,} rows; --columns or --text imports it"
        if declared and declared not in _STORED_TEXT and not _stored_reader(declared):
            return f"of type {declared}; --text imports it"
        return None

    def reader(self, column: SourceColumn) -> Reader:
        index, declared = column.index, column.declared_type
        stored = _stored_reader(declared)
        if index in self._places:
            mark = "." if stored else self._evidence.decimal_mark(index)
            return readers.RoundedNumber(mark, self._places[index])
        is_text = index in self._text or (declared in _STORED_TEXT and index not in self.typed)
        return (None if is_text else stored or self._evidence.reader(index)) or readers.Text(
            self._samples.get(index, []),
            is_limited=index not in self._text,
            is_written=declared is None,
            is_padded=self._source.is_padded,
        )


def _stem(column: SourceColumn, typed: dict[int, str], options: Options) -> str:
    # Names typed on the command line keep their case; a file's header may come in any.
    name = typed.get(column.index, column.name if options.names else column.name.lower())
    return file_stem(name) or f"column{column.index + 1}"


def plan_columns(source: Source, options: Options) -> tuple[list[Planned], list[Skipped]]:
    planner = _Planner(source, options)
    reasons = {column: planner.reason_to_skip(column) for column in source.columns}
    skipped = [Skipped(column, reason) for column, reason in reasons.items() if reason]
    chosen = [(column, planner.reader(column)) for column, reason in reasons.items() if not reason]
    # Of two namesakes, the one that holds numbers or dates keeps the plain name.
    chosen.sort(key=lambda pair: isinstance(pair[1], readers.Text | readers.Boolean))
    stems = told_apart([_stem(column, planner.typed, options) for column, _ in chosen])

    planned = []
    for (column, reader), stem in zip(chosen, stems, strict=True):
        suffix = DICTIONARY_SUFFIX if isinstance(reader, readers.Text) else ".npy"
        if len(f"{stem}{suffix}".encode()) <= _LONGEST_FILE_NAME:
            planned.append(Planned(column, stem, reader, column.index in planner.asked_for))
        elif column.index in planner.asked_for:
            raise InputError(f"{quoted(column.name)} is too long for a file's name; shorten it")
        else:
            skipped.append(Skipped(column, "its name is too long for a file's; shorten it"))
    return sorted(planned, key=lambda column: column.source.index), skipped
