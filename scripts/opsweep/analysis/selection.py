"""Columns and `--where` tests as people type them."""

import difflib
import operator
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.dimensions import distinct
from opsweep.analysis.values import Value, is_placement
from opsweep.errors import InputError, quoted

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TEST = re.compile(r"([^<>=!]+)(<=|>=|!=|==?|<|>)(.*)", re.DOTALL)
_NEXT_TEST = re.compile(r",(?=\s*[\w.]+\s*(?:[<>=]|!=))")
_NUMBER = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?) ?(%|[kmgt]i?b?)?")
_POWER = re.compile(r"([1-9]\d{0,3})\^(-?\d{1,2})")
_SHORT_PLACEMENTS = {"pinned": "pinned+direct", "host": "host+copy", "unified": "unified+demand"}
_UNSET = ("", "unset")


def _number(text: str) -> float | None:
    text = text.replace("_", "").lower()
    if power := _POWER.fullmatch(text):
        number = Decimal(power[1]) ** int(power[2])
    elif plain := _NUMBER.fullmatch(text):
        number, unit = Decimal(plain[1]), plain[2]
        if unit == "%":
            number /= 100
        elif unit:
            number *= (1024 if "i" in unit else 1000) ** ("kmgt".index(unit[0]) + 1)
    else:
        return None
    return int(number) if number == number.to_integral() else float(number)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word. It is empty unless a known one is close."""
    spellings = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(word.lower(), spellings, n=1)
    return f"; did you mean {quoted(spellings[nearest[0]])}?" if nearest else ""


def columns_of(cases: Iterable[Case]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(case.cells for case in cases)))


def column_named(name: str, cases: Iterable[Case], extra: Sequence[str] = ()) -> str:
    known = [*extra, *columns_of(cases)]
    if name in known:
        return name
    if spelt := [column for column in known if column.lower() == name.lower()]:
        return spelt[0]
    raise InputError(f"no case has a value in the column {quoted(name)}{suggestion(name, known)}")


def spelt_among(word: str, name: str, cells: Collection[Value | None]) -> set[Value | None]:
    """Those of a column's values that a word stands for."""
    if word in cells:
        return {word}
    text, number = word.lower(), _number(word)
    if is_placement(name):
        text = _SHORT_PLACEMENTS.get(text, text)
    return {
        cell
        for cell in cells
        if (text in _UNSET if cell is None else cell == number or str(cell).lower() == text)
    }


def cells_spelt(word: str, name: str, cases: list[Case]) -> set[Value | None]:
    """The values of a column that a word stands for. It must stand for one."""
    cells = [cell for (cell,) in distinct(cases, [name])]
    if meant := spelt_among(word, name, cells):
        return meant
    known = wording.listed([wording.printable(wording.value(name, c)) for c in cells], 16)
    raise InputError(f"no case has {name}={quoted(word)}; there are {known}")


class Test(NamedTuple):
    column: str
    passes: Callable[[Case], bool]


def _test(text: str, option: str, cases: list[Case]) -> Test:
    parts = _TEST.fullmatch(text)
    if not parts:
        raise InputError(f"{option} {quoted(text)} is not a test such as variant=cub or 'rows>=1M'")
    name, sign, words = column_named(parts[1].strip(), cases), parts[2], parts[3].strip()
    if re.fullmatch(r"\d{1,3}(,\d{3})*,0\d\d(,\d{3})*", words):
        raise InputError(f"{option} {quoted(text)}: a comma parts values; write 1000 or 1_000")
    if sign in _ORDERS:
        bound, holds = _number(words), _ORDERS[sign]
        if bound is None:
            raise InputError(f"{option} {quoted(text)}: {sign} needs one number")
        return Test(name, lambda c: isinstance(v := c.get(name), int | float) and holds(v, bound))
    is_one_name = any(case.get(name) == words for case in cases)
    spelt = [words] if is_one_name else [word.strip() for word in words.split(",")]
    meant = {cell for word in spelt for cell in cells_spelt(word, name, cases)}
    return Test(name, lambda case: (case.get(name) in meant) != (sign == "!="))


def tests_of(texts: Sequence[str], option: str, cases: list[Case]) -> list[Test]:
    return [_test(part, option, cases) for text in texts for part in _NEXT_TEST.split(text)]


def select(cases: list[Case], where: Sequence[str], option: str = "--where") -> list[Case]:
    kept = cases
    for test in tests_of(where, option, cases):
        kept = list(filter(test.passes, kept))
    if where and not kept:
        raise InputError(f"no case passes all of {', '.join(map(quoted, where))}")
    return kept
