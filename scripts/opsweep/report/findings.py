"""What a benchmark's numbers say: a table of winners, and at most three sentences.

No order is claimed that noise could explain.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, Run, statuses
from opsweep.analysis.difference import FEWEST_REPETITIONS, time_ratio
from opsweep.analysis.pairs import across_runs, pair_of
from opsweep.analysis.ranking import fastest_first, flips, is_slower, slowdown
from opsweep.analysis.standings import Standings
from opsweep.analysis.values import Key, group
from opsweep.report.html import tag
from opsweep.report.winners import case_name, winners

_MOST_SENTENCES = 3
_MOST_FLIPS_WEIGHED = 50


def _are(count: int) -> str:
    return f"{wording.counted(count, 'case')} {'is' if count == 1 else 'are'}"


def _caveats(cases: list[Case]) -> Iterator[Element]:
    """What the other findings cannot speak for."""
    flags = Counter(flag for case in cases for flag in case.flags)
    parts = [f"{_are(count)} flagged {flag}" for flag, count in flags.items()]
    if missing := [case for case in cases if case.status != "ok"]:
        parts.insert(0, f"{_are(len(missing))} without a result ({statuses(missing)})")
    kind = "failed" if any(c.has_failed for c in missing) else "flagged" if flags else "aside"
    if parts:
        yield tag("p", f"{wording.listed(parts, len(parts))}.", class_=kind)


class _Gap(NamedTuple):
    factor: float
    workload: Key
    slowest: Case


def _widest_gap(standings: Standings, fields: list[tuple[Key, list[Case]]]) -> _Gap | None:
    """The greatest lead beyond noise that the first of any field of rivals has over its last."""
    ratios = ((time_ratio(f[-1], f[0], standings.measure), key, f[-1]) for key, f in fields)
    gaps = (_Gap(r.value, key, last) for r, key, last in ratios if r and r.verdict == "slower")
    return max(gaps, key=lambda gap: gap.factor, default=None)


def _spread(standings: Standings) -> Iterator[str]:
    """Of two cases the table has said everything."""
    fields = [(key, cases) for key, cases in standings.workloads.items() if len(cases) > 2]
    if gap := _widest_gap(standings, fields):
        where = gap.slowest.naming.settings(standings.dimensions.workload, gap.workload)
        subject = f"At {where}, the fastest" if where else "The fastest"
        slowest = case_name(standings, gap.slowest)
        yield f"{subject} is {wording.times(gap.factor)} as fast as the slowest: {slowest}."


def _flip(standings: Standings) -> Iterator[str]:
    names = standings.dimensions.workload
    found = islice(flips(standings.overall, names, standings.rival), _MOST_FLIPS_WEIGHED)
    # `auto` only repeats the flips of the variant that it picks.
    flip = min(
        found, key=lambda f: "auto" in (f.winner[0].variant, f.loser[0].variant), default=None
    )
    if not flip:
        return
    naming = flip.winner[0].naming
    others = {n: v for n, v in zip(names, flip.workload, strict=True) if n != flip.axis}
    place = f" ({naming.settings(list(others), tuple(others.values()))})" if others else ""
    texts = naming.values(flip.axis, (flip.before, flip.after))
    before, after = f"{flip.axis}={texts[flip.before]}", texts[flip.after]
    winner, loser = case_name(standings, *flip.winner), case_name(standings, *flip.loser)
    if isinstance(flip.before, int | float) and isinstance(flip.after, int | float):
        yield f"Between {before} and {after}{place}, {winner} overtakes {loser}."
    else:
        yield f"At {before}{place}, {loser} beats {winner}, but at {after} it loses."


def _tuning(standings: Standings) -> Iterator[str]:
    fields = [
        (workload, tunings)
        for workload, cases in standings.workloads.items()
        for tunings in standings.by_rival(cases)
        if len(tunings) > 1
    ]
    if fields:
        gap = _widest_gap(standings, fields)
        worth = f"up to {wording.times(gap.factor)} as fast as" if gap else "within noise of"
        knobs = wording.listed(standings.tuning)
        yield f"Each rival is ranked at its best setting of {knobs}, which is {worth} its worst."


def _range(standings: Standings) -> str:
    """Where nothing competes, the ends of the range."""
    measure, names = standings.measure, standings.dimensions.names

    def result(case: Case) -> str:
        estimate = measure.of(case)
        notes = [case.name(names)] * bool(names) + ["unverified"] * case.is_unverified
        amount = f"{wording.measured(estimate.value)} {measure.unit}" if estimate else ""
        return f"{amount} ({', '.join(notes)})" if notes else amount

    best, *rest = fastest_first(list(chain(*standings.workloads.values())), measure)
    if not rest:
        return f"The one result is {result(best)}."
    factor = f"a factor of {wording.measured(slowdown(rest[-1], best, measure))}"
    gap = factor if is_slower(rest[-1], best, measure) else "which is within noise"
    return f"The results range from {result(best)} to {result(rest[-1])}, {gap}."


def findings(cases: list[Case]) -> Iterator[Element]:
    """For the cases of one benchmark in one run."""
    standings, caveats = Standings(cases), list(_caveats(cases))
    measured = list(chain(*standings.workloads.values()))
    sentences: Iterable[str] = ()
    if measured[1:] and all(c.cells.get("repetitions", 0) < FEWEST_REPETITIONS for c in measured):
        sentences = [
            f"Nothing is ranked, since that takes {FEWEST_REPETITIONS} repetitions or more."
        ]
    elif len(measured) > len(standings.workloads):
        yield from winners(standings)
        sentences = chain(_spread(standings), _flip(standings), _tuning(standings))
    elif measured:
        sentences = [_range(standings)]
    yield from (tag("p", text) for text in islice(sentences, _MOST_SENTENCES - len(caveats)))
    yield from caveats


def run_against_run(baseline: Run, run: Run, cases: list[Case]) -> Iterator[Element]:
    first, second = ([case for case in cases if case.run is side] for side in (baseline, run))
    pairs = [pair for match in across_runs(first, second) if (pair := pair_of(*match)).ratio]
    parts = []
    for verdict, some in group(pairs, lambda pair: pair.verdict).items():
        ratios = [max(p.ratio.value, 1 / p.ratio.value) for p in some if p.ratio]
        is_different = verdict in ("faster", "slower")
        parts.append(f"{len(some):,} {verdict}" + f" (by {wording.times(*ratios)})" * is_different)
    if parts:
        text = f" against {baseline.name}, case by case: {', '.join(parts)}."
        yield tag("p", tag("b", run.name), text, class_="versus")
