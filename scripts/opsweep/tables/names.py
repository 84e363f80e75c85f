"""Which column a typed name means, and what each column's file is called."""

import difflib
import re
import unicodedata
from itertools import count

from opsweep.errors import InputError, quoted


def file_stem(name: str) -> str:
    """A name that is safe as a file's: `../Ship Date` gives `Ship_Date`."""
    words = re.findall(r"\w+(?:-\w+)*", unicodedata.normalize("NFC", name))
    return "_".join(words)


def _key(name: str) -> str:
    return (file_stem(name) or name).lower()


def told_apart(names: list[str]) -> list[str]:
    """`id` and `ID` give `id` and `ID_1`, as in DuckDB."""
    taken, seen, distinct = set(map(_key, names)), set(), []
    for name in names:
        if _key(name) in seen:
            name = next(f"{name}_{n}" for n in count(1) if _key(f"{name}_{n}") not in taken)
            taken.add(_key(name))
        seen.add(_key(name))
        distinct.append(name)
    return distinct


def match_keys(names: list[str]) -> list[str]:
    """One key for each column, whatever its letter case and punctuation."""
    return list(map(_key, told_apart(names)))


def find_columns(names: list[str], typed: list[str]) -> dict[str, int]:
    """The index of the column that each typed name means."""
    exact = {name: index for index, name in reversed(list(enumerate(names)))}
    loose = {key: index for index, key in enumerate(match_keys(names))}
    found = {}
    for name in typed:
        if (index := exact.get(name, loose.get(_key(name)))) is None:
            close = difflib.get_close_matches(name.lower(), [n.lower() for n in names], n=1)
            hint = f" (did you mean {quoted(close[0])}?)" if close else ""
            raise InputError(
                f"there is no column {quoted(name)}{hint}; it has {', '.join(map(quoted, names))}"
            )
        found[name] = index
    return found
