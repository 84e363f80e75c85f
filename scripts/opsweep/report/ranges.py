"""Says which workloads are meant, in as few words as will do."""

from collections.abc import Sequence
from itertools import groupby

from opsweep.analysis import wording
from opsweep.analysis.cases import Value, group
from opsweep.analysis.dimensions import Key
from opsweep.analysis.ranking import Ranking

_MOST_STRETCHES = 3


def _stretch(name: str, values: Sequence[Value | None]) -> str:
    texts = [wording.value(name, value) for value in values]
    if len(texts) > 2 and all(isinstance(value, int | float) for value in values):
        return f"from {name}={texts[0]} to {texts[-1]}"
    return f"at {name}={wording.listed(texts, len(texts))}"


def _along(at: int, names: list[str], chosen: set[Key], every: list[Key]) -> list[str]:
    """The unbroken stretches of one setting, each with the other settings that it holds for."""
    lines = group(every, lambda key: key[:at] + key[at + 1 :])
    stretches: dict[tuple[Value | None, ...], list[Key]] = {}
    for others, line in lines.items():
        if any(isinstance(key[at], str) for key in line):
            # Words have no order to keep.
            line.sort(key=chosen.__contains__)
        for is_chosen, keys in groupby(line, chosen.__contains__):
            if is_chosen:
                stretches.setdefault(tuple(key[at] for key in keys), []).append(others)
    other_names = names[:at] + names[at + 1 :]
    phrases = []
    for values, places in stretches.items():
        phrase = _stretch(names[at], values)
        if len(places) == len(lines):
            phrases.append(phrase)
        else:
            phrases += [f"{phrase} ({wording.settings(other_names, place)})" for place in places]
    return phrases


def where_among(some: list[Ranking], contests: list[Ranking], names: list[str]) -> str:
    if len(some) == len(contests):
        return "in both workloads" if len(some) == 2 else f"in all {len(some):,} workloads"
    if len(some) == 1:
        return f"at {wording.settings(names, some[0].workload)}"
    chosen, every = {r.workload for r in some}, [r.workload for r in contests]
    phrases = min((_along(at, names, chosen, every) for at in range(len(names))), key=len)
    if len(phrases) <= _MOST_STRETCHES:
        return wording.listed(phrases)
    return f"in {len(some):,} of {len(contests):,} workloads"
