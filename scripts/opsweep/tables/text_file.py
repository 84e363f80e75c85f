"""Opens a text file, and tidies its rows so that DuckDB's strict reader can take them.

DuckDB's lenient mode would take mixed line ends too, but it also drops surplus cells in silence.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TextIO

from opsweep.errors import InputError, quoted
from opsweep.tables.layout import Layout, split_rows

_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_CHARACTERS = 2**20
_TOTAL_LABEL = re.compile(r"(grand |sub)?(totals?|sum):?", re.IGNORECASE)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with path.open("rb") as file:
        opener = gzip.open if file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC else open
    try:
        # Text columns are skipped, so bytes that are not UTF-8 do no harm there.
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as text:
            yield text
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}") from None


def _refuse_totals(last_line: str, layout: Layout) -> None:
    for row in split_rows([last_line], layout.dialect):
        index, label = next((i, cell) for i, cell in enumerate(row.cells) if cell)
        is_usual = any(cells[index : index + 1] == [label] for cells in layout.sample[:-1])
        if _TOTAL_LABEL.fullmatch(label) and not is_usual:
            raise InputError(f"the last row, {quoted(last_line)}, holds totals; delete it")


def _tidy_blocks(text: TextIO, layout: Layout) -> Iterator[str]:
    """The data rows, in blocks that start with the previous row's line end."""
    separator = layout.dialect.separator
    empty_row = re.compile(rf"\n[ \t{separator}][ \t{separator}]*(?=\n)")
    for _ in islice(text, layout.lines_above_data):
        pass
    held_back, last_line = "", ""
    while block := text.read(_BLOCK_CHARACTERS):
        block = empty_row.sub("\n", f"\n{block}{text.readline()}".removesuffix("\n") + "\n")
        if separator == " ":
            block = re.sub("  +", " ", block).replace("\n ", "\n").replace(" \n", "\n")
        # Empty lines at the end are no rows, while amid a lone column they are missing values.
        block = held_back + block[1:]
        rows = block.rstrip("\n")
        held_back = block[len(rows) :]
        last_line = rows[rows.rfind("\n") + 1 :] or last_line
        yield rows
    _refuse_totals(last_line, layout)


def copy_rows(path: Path, layout: Layout, copy: IO[bytes]) -> None:
    """Write the data rows to `copy`. A pipe would save the space, but be read by one core."""
    with open_text(path) as text:
        for block in _tidy_blocks(text, layout):
            copy.write(block.encode())
    copy.flush()
