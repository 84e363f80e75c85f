"""Opens a text file, and tidies its rows so that DuckDB's strict reader can take them.

DuckDB's lenient mode would take mixed line ends too, but it also drops surplus cells in silence.
"""

import codecs
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyzstd

from opsweep.errors import InputError, quoted
from opsweep.tables.dialect import split_rows
from opsweep.tables.layout import Layout

# Stands for bytes that are not UTF-8, so that they spoil their own column and no other.
NOT_UTF8 = "\uffff"
codecs.register_error("opsweep.mark", lambda error: (NOT_UTF8, error.end))

# DuckDB would unpack zstd too, but takes a file that was cut short for a shorter table.
_OPENERS: dict[str, Callable[..., Any]] = {"text": open, "gzip": gzip.open, "zstd": pyzstd.open}
_BLOCK_CHARACTERS = 2**20
_TOTAL_LABEL = re.compile(r"(grand |sub)?(totals?|sum):?", re.IGNORECASE)


@contextmanager
def open_text(path: Path, file_format: str) -> Iterator[TextIO]:
    opener = _OPENERS[file_format]
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="opsweep.mark") as text:
            yield text
    except (EOFError, gzip.BadGzipFile, zlib.error, pyzstd.ZstdError) as error:
        raise InputError(f"the {file_format} file is damaged: {error}") from None


def _refuse_totals(last_line: str, layout: Layout) -> None:
    for row in split_rows([last_line], layout.dialect):
        index, label = next((i, cell.strip()) for i, cell in enumerate(row.cells) if cell.strip())
        is_usual = any(cells[index : index + 1] == [label] for cells in layout.first_rows[:-1])
        if _TOTAL_LABEL.fullmatch(label) and not is_usual:
            raise InputError(f"the last row, {quoted(last_line)}, holds totals; delete it")


def _tidy(block: str, layout: Layout) -> str:
    """Blanks empty rows and comments, and closes up aligned cells, but not inside quotes."""
    separator = layout.dialect.separator
    comment = rf"|#[^\n{separator}]*" if len(layout.names) > 1 else ""
    surplus = rf"(\n)(?:[ \t{separator}]+{comment})(?=\n)"
    if separator == " ":
        surplus += r"|(?<=[\n ]) +| +(?=\n)"
    if not re.search(surplus, block):
        return block
    quoted_cell = rf'((?<=[\n {separator}])"[^"]*(?:""[^"]*)*"(?=[\n{separator}]))'
    return re.sub(f"{quoted_cell}|{surplus}", r"\1\2", block)


def tidy_blocks(text: TextIO, layout: Layout) -> Iterator[str]:
    """The data rows, in blocks that start with the previous row's line end."""
    for _ in islice(text, layout.lines_above_data):
        pass
    held_back, last_line = "", ""
    while block := text.read(_BLOCK_CHARACTERS):
        block = _tidy(f"\n{block}{text.readline()}".removesuffix("\n") + "\n", layout)
        # Empty lines at the end are no rows, while amid a lone column they are missing values.
        block = held_back + block[1:]
        rows = block.rstrip("\n")
        held_back = block[len(rows) :]
        last_line = rows[rows.rfind("\n") + 1 :] or last_line
        yield rows
    _refuse_totals(last_line, layout)
