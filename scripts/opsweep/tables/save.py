"""Writes spooled columns as `.npy` files, each in its final unit and width."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opsweep.tables import readers
from opsweep.tables.dates import MICROSECONDS, SECONDS_IN_A_DAY
from opsweep.tables.outcome import DICTIONARY_SUFFIX, Imported
from opsweep.tables.plan import Planned
from opsweep.tables.spool import Integers, Spool

Mask = NDArray[np.bool_]


class _Meaning(NamedTuple):
    kind: str
    recode: Callable[[Integers], Integers] = np.asarray
    scale: int = 0
    unit: str | None = None
    words: list[str] | None = None


def rows_with_nulls(spools: list[Spool], scratch: Path) -> Mask | None:
    if not any(spool.nulls for spool in spools):
        return None
    mask = np.memmap(scratch / "nulls", np.bool_, "w+", shape=spools[0].rows)
    for spool in spools:
        for rows, _, nulls in spool.chunks() if spool.nulls else ():
            mask[rows] |= nulls
    return mask


def _sorted_text(codes: dict[str, int], chunks: Iterator[Integers]) -> _Meaning:
    is_used = np.zeros(len(codes), np.bool_)
    for values in chunks:
        is_used[values] = True
    # Python orders text by code point, which is the order of its UTF-8 bytes.
    words = sorted(word for word, code in codes.items() if is_used[code])
    ranks = np.zeros(len(codes), np.int64)
    ranks[[codes[word] for word in words]] = np.arange(len(words))
    return _Meaning("text", ranks.__getitem__, words=words)


def _meaning(reader: readers.Reader, scale: int, chunks: Iterator[Integers]) -> _Meaning:
    if isinstance(reader, readers.Text):
        return _sorted_text(reader.words, chunks)
    if isinstance(reader, readers.WrittenMoment):
        # Spreadsheets and data frames save a date as its midnight.
        day = SECONDS_IN_A_DAY * 10**scale
        if any((values % day).any() for values in chunks):
            return _Meaning("timestamp", unit="us" if scale == MICROSECONDS else "ns")
        return _Meaning("date", lambda values: values // day)
    if isinstance(reader, readers.StoredDate):
        return _Meaning("date")
    if isinstance(reader, readers.Boolean):
        return _Meaning("boolean")
    return _Meaning("decimal" if scale else "integer", scale=scale)


def _narrowest_type(limits: list[int], kind: str) -> str:
    types = ("|i1", "<i2", "<i4", "<i8") if kind in ("text", "boolean") else ("<i4", "<i8")
    return next(t for t in types if all(np.iinfo(t).min <= n <= np.iinfo(t).max for n in limits))


def save_column(
    column: Planned, spool: Spool, dropped: Mask | None, filler: int | None, folder: Path
) -> Imported:
    """Leaves out the `dropped` rows, and stores `filler` for the nulls that remain."""

    def kept() -> Iterator[tuple[Integers, Mask]]:
        for rows, values, nulls in spool.chunks():
            keep = slice(None) if dropped is None else ~dropped[rows]
            yield values[keep], nulls[keep]

    meaning = _meaning(column.reader, spool.scale, (values for values, _ in kept()))

    def stored() -> Iterator[Integers]:
        for values, nulls in kept():
            if values.size:
                values = meaning.recode(values)
                yield values if filler is None else np.where(nulls, filler, values)

    extents = [(int(values.min()), int(values.max()), values.size) for values in stored()]
    least, greatest, sizes = zip(*extents, strict=True) if extents else ((), (), ())
    limits, rows = [min(least), max(greatest)] if extents else [], sum(sizes)
    dtype = _narrowest_type(limits, meaning.kind)
    with (folder / f"{column.stem}.npy").open("wb") as file:
        header = {"descr": dtype, "fortran_order": False, "shape": (rows,)}
        np.lib.format.write_array_header_1_0(file, header)
        for values in stored():
            values.astype(dtype).tofile(file)
    if meaning.words is not None:
        text = json.dumps(meaning.words, ensure_ascii=False, indent=0)
        (folder / f"{column.stem}{DICTIONARY_SUFFIX}").write_text(text + "\n", encoding="utf-8")
    spool.discard()
    return Imported(
        column.source, column.stem, meaning.kind, meaning.scale, meaning.unit, dtype, rows, limits
    )
