"""Says which workloads are meant, in as few words as will do."""

from collections.abc import Sequence
from itertools import groupby

from opsweep.analysis import wording
from opsweep.analysis.naming import Naming
from opsweep.analysis.ranking import Ranking
from opsweep.analysis.values import Key, Value, group

_MOST_STRETCHES = 3


def _stretch(name: str, values: Sequence[Value | None]) -> str:
    texts = list(wording.in_one_notation(name, values).values())
    if len(texts) > 2 and all(isinstance(value, int | float) for value in values):
        return f"{name}={texts[0]} to {texts[-1]}"
    return f"{name}={wording.listed(texts, len(texts))}"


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
            phrases += [f"{phrase} ({Naming().settings(other_names, place)})" for place in places]
    return phrases


def where_among(some: list[Ranking], everywhere: list[Ranking], names: list[str]) -> str:
    chosen, every = {r.workload for r in some}, [r.workload for r in everywhere]
    if len(chosen) == 1:
        return Naming().settings(names, some[0].workload)
    if len(chosen) == len(every):
        return "both" if len(every) == 2 else f"all {len(every):,}"
    phrases = min((_along(at, names, chosen, every) for at in range(len(names))), key=len)
    if len(phrases) <= _MOST_STRETCHES:
        return "; ".join(phrases)
    return f"{len(chosen):,} of {len(every):,}"
