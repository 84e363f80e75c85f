"""What a benchmark's numbers say, in words. No order is claimed that noise could explain."""

from collections import Counter
from collections.abc import Iterator, Sequence

from opsweep.analysis import wording
from opsweep.analysis.cases import CPU, Case, Run, group
from opsweep.analysis.difference import FEWEST_REPETITIONS, stays_on_gpu
from opsweep.analysis.dimensions import dimensions_of
from opsweep.analysis.measures import best_measure
from opsweep.analysis.ranking import Flip, Ranking, flips, rank, rankings
from opsweep.compare.pairs import across_runs, pair_of
from opsweep.report.html import Content, tag
from opsweep.report.ranges import where_among

Sentence = list[Content]
_MOST_OUTCOMES_TOLD = 4
_MOST_FLIPS_TOLD = 3


def times(*ratios: float) -> str:
    ends = dict.fromkeys(wording.measured(r) + wording.TIMES for r in (min(ratios), max(ratios)))
    return " to ".join(ends)


def _name(case: Case, by: list[str]) -> str:
    """Such as `radix on device (block=256)`."""
    methods = [str(case.get(name)) for name in ("variant", "placement") if name in by]
    name = " on ".join(methods[: 1 if case.runs_on_cpu else 2]) or case.variant
    others = [n for n in by if n not in ("variant", "placement")]
    knobs = [n for n in others if case.get(n) not in (None, "auto", CPU)]
    notes = [wording.case_name(case, knobs)] * bool(knobs) + ["unverified"] * case.is_unverified
    if knobs and not methods and not case.runs_on_cpu:
        name = notes.pop(0) if len(knobs) == 1 else ""
    return f"{name} ({', '.join(notes)})".lstrip() if notes else name


def _names(cases: Sequence[Case], by: list[str]) -> str:
    return wording.listed(sorted(dict.fromkeys(_name(c, by) for c in cases), key="auto".__eq__))


def _leaders(ranking: Ranking, by: list[str]) -> Sentence:
    verb = " is fastest" if len(ranking.leaders) == 1 else " share the lead, within noise"
    return [tag("b", _names(ranking.leaders, by)), verb]


def _tally(outcomes: dict[frozenset[str], list[Ranking]], count: int) -> Iterator[Sentence]:
    """For more sets of leaders than sentences can tell."""
    wins = {min(names): some for names, some in outcomes.items() if len(names) == 1}
    winners = sorted(wins, key=lambda name: -len(wins[name]))
    for name in winners[:_MOST_OUTCOMES_TOLD]:
        leads = times(*(ranking.lead_over(ranking.cases[1]) for ranking in wins[name]))
        where = f"in {len(wins[name]):,} of {count:,} workloads"
        yield [tag("b", name), f" is fastest {where}: {leads} as fast as the next best."]
    if others := sum(len(wins[name]) for name in winners[_MOST_OUTCOMES_TOLD:]):
        yield [f"Others are fastest in {others:,}."]
    if shared := count - sum(map(len, wins.values())):
        yield [f"In {shared:,} of {count:,} workloads the lead is within noise."]
    if always := frozenset.intersection(*outcomes):
        yield [tag("b", wording.listed(sorted(always))), ": never behind by more than noise."]


class Findings:
    """For the cases of one benchmark in one run."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        self._dimensions = dimensions_of(cases)
        self.measure = best_measure(cases)
        self._rankings = rankings(cases, self._dimensions, self.measure)
        self.contests = [ranking for ranking in self._rankings if len(ranking.cases) > 1]

    def names(self, cases: Sequence[Case]) -> str:
        return _names(cases, self._dimensions.contender)

    def workload(self, ranking: Ranking) -> str:
        return wording.settings(self._dimensions.workload, ranking.workload)

    def amount(self, case: Case, *, with_share: bool = True) -> str:
        estimate, share = self.measure.of(case), case.cells.get("share_of_limit", 0)
        text = f"{wording.measured(estimate.value)} {self.measure.unit}" if estimate else ""
        return f"{text}, {share:.0%} of the limit" if with_share and share >= 0.005 else text

    def _narrowed(self, contests: list[Ranking], kept: set[Case]) -> list[Ranking]:
        every = (rank(r.workload, [c for c in r.cases if c in kept], r.measure) for r in contests)
        return [ranking for ranking in every if len(ranking.cases) > 1]

    def _one_contest(self, ranking: Ranking) -> Sentence:
        second, last = ranking.runner_up, ranking.cases[-1]
        words = [f"At {self.workload(ranking)}, "] if self._dimensions.workload else []
        leaders = _leaders(ranking, self._dimensions.contender)
        rest = f" ({self.amount(ranking.cases[0])})"
        if second:
            rest += f": {times(ranking.lead_over(second))} as fast as {self.names([second])}"
        if second and last is not second and last not in ranking.leaders:
            rest += f", and {times(ranking.lead_over(last))} as fast as the slowest, "
            rest += self.names([last])
        return [*words, *leaders, f"{rest}."]

    def _outcomes(self, contests: list[Ranking], by: list[str]) -> Iterator[Sentence]:
        """A sentence for each set of leaders."""
        if len(contests) == 1:
            yield self._one_contest(contests[0])
            return
        outcomes = group(contests, lambda r: frozenset(_name(case, by) for case in r.leaders))
        if len(outcomes) > _MOST_OUTCOMES_TOLD:
            yield from _tally(outcomes, len(contests))
            return
        for some in outcomes.values():
            text = "," * (len(some[0].leaders) > 1)
            text += " " + where_among(some, contests, self._dimensions.workload)
            seconds = [second for ranking in some if (second := ranking.runner_up)]
            if len(seconds) == len(some):
                rivals = {_name(case, by) for case in seconds}
                leads = times(*map(Ranking.lead_over, some, seconds))
                text += (
                    f": {leads} as fast as {min(rivals) if len(rivals) == 1 else 'the next best'}"
                )
            if len(outcomes) == 1:
                peak = rank((), [ranking.cases[0] for ranking in some], self.measure).cases[0]
                text += f", reaching {self.amount(peak)}"
            yield [*_leaders(some[0], by), f"{text}."]

    def _flip(self, flip: Flip, by: list[str]) -> str:
        names = self._dimensions.workload
        others = {n: v for n, v in zip(names, flip.workload, strict=True) if n != flip.axis}
        place = f" ({wording.settings(list(others), list(others.values()))})" if others else ""
        before, after = (wording.value(flip.axis, value) for value in (flip.before, flip.after))
        winner, loser = _name(flip.winner, by), _name(flip.loser, by)
        if isinstance(flip.before, int | float) and isinstance(flip.after, int | float):
            return f"{winner} overtakes {loser} between {flip.axis}={before} and {after}{place}"
        return f"{loser} beats {winner} at {flip.axis}={before}, but loses at {after}{place}"

    def _standings(self, contests: list[Ranking], by: list[str]) -> Iterator[Sentence]:
        yield from self._outcomes(contests, by)
        elsewhere = self._narrowed(contests, {c for c in self._cases if not stays_on_gpu(c)})
        if elsewhere and any(stays_on_gpu(ranking.cases[0]) for ranking in contests):
            words = (word for words in self._outcomes(elsewhere, by) for word in (" ", *words))
            yield ["With data outside GPU memory:", *words]
        if found := flips(contests, self._dimensions.workload, by):
            # `auto` only repeats the flips of the variant that it picks.
            found.sort(key=lambda flip: "auto" in (_name(flip.winner, by), _name(flip.loser, by)))
            told = "; ".join(self._flip(flip, by) for flip in found[:_MOST_FLIPS_TOLD])
            yield [
                f"The ranking flips: {told}{'; among others' * (len(found) > _MOST_FLIPS_TOLD)}."
            ]

    def _tuned_standings(self) -> Iterator[Sentence]:
        """Ranks each placement and variant at its best tuning, then says what tuning is worth."""
        methods, knobs = self._dimensions.methods, wording.listed(self._dimensions.knobs)
        tunings = [
            rank(ranking.workload, cases, self.measure)
            for ranking in self.contests
            for cases in group(ranking.cases, lambda case: case.values(methods)).values()
        ]
        at_best = self._narrowed(self.contests, {tuning.cases[0] for tuning in tunings})
        if not at_best:
            yield from self._standings(self.contests, self._dimensions.contender)
            return
        yield from self._standings(at_best, methods)
        if knobs:
            gains = [tuning.lead_over(tuning.cases[-1]) for tuning in tunings if tuning.runner_up]
            worth = f"up to {times(max(gains))} as fast as" if gains else "within noise of"
            yield [f"Each is ranked at its best setting of {knobs}, which is {worth} its worst."]

    def _range(self) -> Sentence:
        """Where nothing competes, the ends of the range."""
        whole = rank((), [ranking.cases[0] for ranking in self._rankings], self.measure)
        best, worst, names = whole.cases[0], whole.cases[-1], self._dimensions.names
        if best is worst:
            return [f"{_name(best, names)}: ", tag("b", self.amount(best)), "."]
        first, last = (
            f" ({wording.case_name(case, names)}{', unverified' * case.is_unverified})"
            for case in (best, worst)
        )
        factor = f"a factor of {wording.measured(whole.lead_over(worst))}"
        return [
            *("From ", tag("b", self.amount(best, with_share=False)), first),
            *(" to ", tag("b", self.amount(worst, with_share=False)), last),
            f": {'no difference beyond noise' if worst in whole.leaders else factor}.",
        ]

    def sentences(self) -> Iterator[Sentence]:
        measured = [case for ranking in self._rankings for case in ranking.cases]
        if measured[1:] and all(
            c.cells.get("repetitions", 0) < FEWEST_REPETITIONS for c in measured
        ):
            yield [f"Nothing is ranked, since that takes {FEWEST_REPETITIONS} repetitions or more."]
        elif self.contests:
            yield from self._tuned_standings()
            if alone := [ranking.cases[0] for ranking in self._rankings if not ranking.cases[1:]]:
                more = wording.counted(len(alone), "more workload")
                yield [f"In {more}, only one case has a result: {self.names(alone)}."]
        elif measured:
            yield self._range()
        if missing := [case for case in self._cases if case.status != "ok"]:
            kind = "failed" if any(case.has_failed for case in missing) else "aside"
            text = f"No result for {len(missing):,} of {wording.counted(len(self._cases), 'case')}"
            yield [tag("span", f"{text}: {wording.statuses(missing)}.", class_=kind)]
        if flags := Counter(flag for case in self._cases for flag in case.flags):
            counts = ", ".join(f"{count:,} {flag}" for flag, count in flags.items())
            yield [tag("span", f"Flagged: {counts}.", class_="flagged")]


def run_against_run(baseline: Run, run: Run, cases: list[Case]) -> Iterator[Sentence]:
    first, second = ([case for case in cases if case.run is side] for side in (baseline, run))
    pairs = [pair for match in across_runs(first, second) if (pair := pair_of(*match)).ratio]
    parts = []
    for verdict, some in group(pairs, lambda pair: pair.verdict).items():
        ratios = [max(p.ratio.value, 1 / p.ratio.value) for p in some if p.ratio]
        is_different = verdict in ("faster", "slower")
        parts.append(f"{len(some):,} {verdict}" + f" (by {times(*ratios)})" * is_different)
    if parts:
        yield [tag("b", run.name), f" against {baseline.name}, case by case: {', '.join(parts)}."]
