"""Numbers and settings as they are shown, the same in figures, tables and sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from opsweep.analysis.cases import CPU, Case, Value

TIMES = "\N{MULTIPLICATION SIGN}"
_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUPERSCRIPTS = str.maketrans("0123456789", _SUPERSCRIPT_DIGITS)
_PLAIN_DIGITS = str.maketrans(_SUPERSCRIPT_DIGITS, "0123456789")
_SHARES = ("selectivity", "match_rate", "device_share")
# Their values say what they are.
_BARE = ("benchmark", "operator", "run", "gpu", "variant", "placement")


def is_size(name: str) -> bool:
    return name in ("rows", "bytes", "input_bytes", "scale_factor") or name.endswith("_rows")


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal obeys, or SVG cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def measured(value: float, digits: int = 3) -> str:
    """A measurement to a few significant digits, never with an exponent."""
    if abs(value) >= 10**digits - 0.5:
        return f"{value:,.0f}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{digits - 1 - int(np.floor(np.log10(abs(rounded) or 1)))}f}"


def exact(value: Value) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} others"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def statuses(cases: Iterable[Case]) -> str:
    counts = Counter(case.status for case in cases)
    return ", ".join(f"{count:,} {status}" for status, count in counts.items())


def _bytes(count: int) -> str:
    for unit, power in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if count and count % 2**power == 0:
            return f"{count >> power:,} {unit}"
    return f"{count:,}"


def _count(count: int) -> str:
    if count >= 1024 and count.bit_count() == 1:
        return "2" + str(count.bit_length() - 1).translate(_SUPERSCRIPTS)
    for unit, size in (("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if size <= count < 1000 * size and count % (size // 10) == 0:
            return f"{count / size:g}{unit}"
    return f"{count:,}"


def value(name: str, cell: Value | None) -> str:
    """A setting's value, short but exact."""
    if cell is None or isinstance(cell, str):
        return "unset" if cell is None else cell
    if name in _SHARES and (cell == 0 or cell >= 1e-4):
        return f"{cell * 100:.10g}%"
    if cell % 1:
        return str(cell)
    if name.endswith(("bytes", "memory_limit")):
        return _bytes(int(cell))
    is_count = is_size(name) or name in ("groups", "accesses") or name.startswith("args.")
    return _count(int(cell)) if is_count else exact(cell)


def plain(text: str, power: str = "^{}") -> str:
    """With exponents as they are typed."""
    digits = f"[{_SUPERSCRIPT_DIGITS}]+"
    return re.sub(digits, lambda match: power.format(match[0].translate(_PLAIN_DIGITS)), text)


def _setting(name: str, cell: Value) -> str:
    if name.startswith("placement."):
        return f"{name.removeprefix('placement.')} in {cell}"
    return value(name, cell) if name in _BARE else f"{name}={value(name, cell)}"


def settings(names: Sequence[str], cells: Sequence[Value | None]) -> str:
    """Such as `cub, rows=2²⁰`. What does not apply is left out."""
    pairs = [(name, cell) for name, cell in zip(names, cells, strict=True) if cell is not None]
    # A CPU variant's own name says where it runs.
    pairs = [pair for pair in pairs if pair[1] != CPU or "variant" not in names]
    parts = dict.fromkeys(CPU if cell == CPU else _setting(name, cell) for name, cell in pairs)
    return ", ".join(parts) or ", ".join(f"{name}=unset" for name in names)


def case_name(case: Case, names: Sequence[str]) -> str:
    return settings(names, case.values(names))


def text_table(rows: Sequence[Sequence[str]], first_number: int, numbers: int) -> str:
    """Columns for a terminal, of which `numbers` are aligned to the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    right = range(first_number, first_number + numbers)
    return "\n".join(
        "  ".join(
            (str.rjust if index in right else str.ljust)(cell, widths[index])
            for index, cell in enumerate(row)
        ).rstrip()
        for row in cells
    )
