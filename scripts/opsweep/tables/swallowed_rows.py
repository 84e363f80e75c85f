"""Finds the quote that is meant as text, but makes one cell of the rows up to the next quote."""

from pathlib import Path

from opsweep.tables.dialect import split_rows
from opsweep.tables.layout import Layout, is_value
from opsweep.tables.numbers import spells_null


def _swallows_rows(cells: list[str], index: int, separator: str) -> bool:
    """Whether the first and last lines of a cell would be rows of the table without the quotes."""
    opening, *_, closing = (line.split(separator) for line in cells[index].split("\n"))
    first, last = cells[:index] + opening, closing + cells[index + 1 :]
    if not len(first) == len(last) == len(cells):
        return False
    # Prose may have the right number of commas, but hardly numbers where the table has them.
    counterparts = [cell.strip() for cell in (*last[:index], "", *first[index + 1 :])]
    agreements = [
        is_value(other) or spells_null(other)
        for own, other in zip(cells, counterparts, strict=True)
        if is_value(own.strip())
    ]
    return any(agreements) or not agreements


def swallowing_line(copy: Path, layout: Layout) -> int | None:
    with copy.open(encoding="utf-8") as lines:
        for line, cells in split_rows(lines, layout.dialect, layout.lines_above_data + 1):
            for index, cell in enumerate(cells):
                if "\n" in cell and _swallows_rows(cells, index, layout.dialect.separator):
                    return line
    return None
