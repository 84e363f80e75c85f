"""Numbers and settings as they are shown, the same in figures and on the page."""

from collections.abc import Mapping

import numpy as np

from opsweep.report.cases import Value

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def is_size(name: str) -> bool:
    return name in ("rows", "bytes", "scale_factor") or name.endswith("_rows")


def measured(value: float, digits: int = 3) -> str:
    """A measurement to a few significant digits, never with an exponent."""
    if abs(value) >= 10**digits:
        return f"{value:,.0f}"
    return np.format_float_positional(value, precision=digits, fractional=False, trim="-")


def exact(value: Value) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def size(value: Value) -> str:
    if isinstance(value, str) or value % 1:
        return str(value)
    count = int(value)
    if count >= 1024 and count.bit_count() == 1:
        return "2" + str(count.bit_length() - 1).translate(_SUPERSCRIPTS)
    return f"{count:,}"


def settings(values: Mapping[str, Value]) -> str:
    return ", ".join(
        f"{name}={size(value) if is_size(name) or name.endswith('_bytes') else exact(value)}"
        for name, value in values.items()
    )
