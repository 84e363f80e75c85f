"""What an import did with each column, and the table that says so."""

from dataclasses import dataclass

from opsweep.tables.plan import Skipped
from opsweep.tables.source import SourceColumn


@dataclass(frozen=True)
class Imported:
    source: SourceColumn
    stem: str
    kind: str
    scale: int
    dtype: str
    rows: int
    limits: list[int]

    @property
    def file_name(self) -> str:
        return f"{self.stem}.npy"


@dataclass(frozen=True)
class Outcome:
    imported: list[Imported]
    skipped: list[Skipped]
    notes: list[str]


def _cells(column: Imported | Skipped) -> list[str]:
    name = column.source.name if column.source.name.isprintable() else repr(column.source.name)
    if isinstance(column, Skipped):
        return [name, "-", "-", "-", f"skipped: {column.reason}"]
    meaning = {
        "integer": "integer",
        "decimal": f"decimal, times 10^{column.scale}",
        "date": "date, as days since 1970-01-01",
    }[column.kind]
    limits = "; from {} to {}".format(*column.limits) if column.limits else ""
    return [name, column.file_name, column.dtype, f"{column.rows:,}", meaning + limits]


def format_outcome(outcome: Outcome) -> str:
    columns: list[Imported | Skipped] = [*outcome.imported, *outcome.skipped]
    columns.sort(key=lambda column: column.source.index)
    rows = [["column", "file", "type", "rows", "holds"], *map(_cells, columns)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
