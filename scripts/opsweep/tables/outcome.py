"""What an import did with each column, and the table that says so."""

from dataclasses import dataclass

from opsweep.errors import quoted
from opsweep.tables.source import SourceColumn

DICTIONARY_SUFFIX = ".dictionary.json"
_UNITS = {"us": "microseconds", "ns": "nanoseconds"}


@dataclass(frozen=True)
class Skipped:
    source: SourceColumn
    reason: str
    has_failed: bool = False

    def __str__(self) -> str:
        return f"column {quoted(self.source.name)}, {self.reason}"


@dataclass(frozen=True)
class Imported:
    source: SourceColumn
    stem: str
    kind: str
    scale: int
    unit: str | None
    dtype: str
    rows: int
    limits: list[int]

    @property
    def file_name(self) -> str:
        return f"{self.stem}.npy"

    @property
    def dictionary_name(self) -> str | None:
        return self.stem + DICTIONARY_SUFFIX if self.kind == "text" else None


@dataclass(frozen=True)
class Outcome:
    imported: list[Imported]
    skipped: list[Skipped]
    dropped_rows: int
    notes: list[str]


def _cells(column: Imported | Skipped) -> list[str]:
    name = column.source.name if column.source.name.isprintable() else repr(column.source.name)
    if isinstance(column, Skipped):
        return [name, "-", "-", "-", f"skipped: {column.reason}"]
    meaning = {
        "integer": "integer",
        "decimal": f"decimal, times 10^{column.scale}",
        "date": "date, as days since 1970-01-01",
        "timestamp": f"timestamp, as {_UNITS.get(column.unit or '')} since 1970-01-01 UTC",
        "boolean": "boolean, as 0 and 1",
        "text": f"text, as codes into {column.dictionary_name}",
    }[column.kind]
    limits = "; from {} to {}".format(*column.limits) if column.limits else ""
    return [name, column.file_name, column.dtype, f"{column.rows:,}", meaning + limits]


def format_outcome(outcome: Outcome) -> str:
    columns: list[Imported | Skipped] = [*outcome.imported, *outcome.skipped]
    columns.sort(key=lambda column: column.source.index)
    rows = [["column", "file", "type", "rows", "holds"], *map(_cells, columns)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
