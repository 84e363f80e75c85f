"""Numbers and settings as they are shown, the same in figures, tables and sentences."""

import math
import re
from collections.abc import Iterable, Sequence

from opsweep.analysis.values import Value

TIMES = "\N{MULTIPLICATION SIGN}"
_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUPERSCRIPTS = str.maketrans("0123456789", _SUPERSCRIPT_DIGITS)
_PLAIN_DIGITS = str.maketrans(_SUPERSCRIPT_DIGITS, "0123456789")
_SHARES = ("selectivity", "match_rate", "device_share")
_SMALLEST_POWER_SHOWN = 1024


def is_size(name: str) -> bool:
    return name in ("rows", "bytes", "input_bytes", "scale_factor") or name.endswith("_rows")


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal obeys, or SVG cannot hold."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def measured(value: float, digits: int = 3) -> str:
    """A measurement to a few significant digits, never with an exponent."""
    if abs(value) >= 10**digits - 0.5:
        return f"{value:,.0f}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.{digits - 1 - math.floor(math.log10(abs(rounded) or 1))}f}"


def exact(value: Value) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def times(*ratios: float) -> str:
    """A factor, or the range of several."""
    return span([measured(ratio) + TIMES for ratio in (min(ratios), max(ratios))])


def span(ends: Iterable[str]) -> str:
    return " to ".join(dict.fromkeys(ends))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} others"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _bytes(count: int) -> str:
    for unit, power in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if count and count % 2**power == 0:
            return f"{count >> power:,} {unit}"
    return f"{count:,}"


def is_power_of_two(number: float) -> bool:
    return number >= 1 and number % 1 == 0 and int(number).bit_count() == 1


def _power(count: int) -> str:
    return "2" + str(count.bit_length() - 1).translate(_SUPERSCRIPTS)


def _decimal(count: int) -> str:
    for unit, size in (("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if size <= count < 1000 * size and count % (size // 10) == 0:
            return f"{count / size:g}{unit}"
    return f"{count:,}"


def _is_bytes(name: str) -> bool:
    return name.endswith(("bytes", "memory_limit"))


def _is_count(name: str) -> bool:
    is_named = name in ("groups", "accesses", "k") or name.startswith("args.")
    return (is_named or is_size(name)) and not _is_bytes(name)


def value(name: str, cell: Value | None) -> str:
    """A setting's value, short but exact."""
    if cell is None or isinstance(cell, str):
        return "unset" if cell is None else cell
    if name in _SHARES and (cell == 0 or cell >= 1e-4):
        return f"{cell * 100:.10g}%"
    if cell % 1:
        return str(cell)
    if _is_count(name):
        is_power = cell >= _SMALLEST_POWER_SHOWN and is_power_of_two(cell)
        return _power(int(cell)) if is_power else _decimal(int(cell))
    return _bytes(int(cell)) if _is_bytes(name) else exact(cell)


def in_one_notation(name: str, cells: Iterable[Value | None]) -> dict[Value | None, str]:
    """Values that stand side by side: all as powers of two, all with units, or all in full."""
    texts = {cell: value(name, cell) for cell in cells}
    numbers = [cell for cell in texts if isinstance(cell, int | float)]
    large = [texts[number] for number in numbers if number >= _SMALLEST_POWER_SHOWN]
    if name in _SHARES and not all(texts[number].endswith("%") for number in numbers):
        texts |= {n: f"{n * 100:.15f}".rstrip("0").rstrip(".") + "%" for n in numbers}
    elif large and _is_count(name) and all(is_power_of_two(n) for n in numbers if n):
        texts |= {number: _power(int(number)) for number in numbers if number}
    elif (_is_count(name) or _is_bytes(name)) and not all(text[-1] in "kMGB" for text in large):
        texts |= {number: f"{number:,.16g}" for number in numbers}
    elif large and _is_bytes(name):
        texts |= {n: f"{texts[n]} B" for n in numbers if 0 < n < _SMALLEST_POWER_SHOWN}
    return texts


def plain(text: str, power: str = "^{}") -> str:
    """With exponents as they are typed."""
    digits = f"[{_SUPERSCRIPT_DIGITS}]+"
    return re.sub(digits, lambda match: power.format(match[0].translate(_PLAIN_DIGITS)), text)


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
