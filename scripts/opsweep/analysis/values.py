"""The values that a case's cells hold, and how things are grouped by them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Value = int | float | str
# A case's values in some columns. None stands for an empty cell.
Key = tuple[Value | None, ...]
CPU = "CPU"

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


def group(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def is_placement(name: str) -> bool:
    return name == "placement" or name.startswith("placement.")
