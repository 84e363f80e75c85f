"""What the user may say about a table, where the file alone does not tell."""

from dataclasses import dataclass, field

# In order of preference: a file split equally well by two is taken to use the earlier one.
SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "comma": ",", "space": " "}
# The quote, and what escapes it inside a quoted cell.
QUOTINGS = {"double": ('"', '"'), "backslash": ('"', "\\"), "single": ("'", "'"), "none": ("", "")}
DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = ("dmy", "mdy")


@dataclass(frozen=True)
class Options:
    """None means: work it out from the file."""

    columns: list[str] | None = None
    text: list[str] = field(default_factory=list)
    scales: dict[str, int] = field(default_factory=dict)
    drop_nulls: bool = False
    null_filler: str | None = None
    names: list[str] | None = None
    skip: int = 0
    separator: str | None = None
    quoting: str | None = None
    decimal_mark: str | None = None
    date_order: str | None = None
