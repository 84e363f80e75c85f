"""A benchmark's table of winners. Workloads that have the same winners share a row."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from opsweep.analysis import wording
from opsweep.analysis.cases import Case
from opsweep.analysis.ranking import Ranking
from opsweep.analysis.standings import SOME, Standing, Standings
from opsweep.analysis.values import CPU, group, is_placement
from opsweep.report.html import Content, tag
from opsweep.report.ranges import where_among

_MOST_ROWS_IN_A_PART = 5
_MOST_NAMES_IN_A_CELL = 3
_MOST_WORKLOADS_LISTED = 300
_WITH_LESS = "With less of the input in GPU memory"


def case_name(standings: Standings, *tunings: Case) -> str:
    """Such as `radix on device with table in pinned+direct (block=256)`, for cases of one method.
    A setting is given only if they agree in it."""
    case, method = tunings[0], standings.method
    roles = [name for name in method if is_placement(name) and name != "placement"]
    bare = [name for name in ("variant", "placement") if name in method]
    name = " on ".join(case.name([n]) for n in bare[: 1 if case.runs_on_cpu else 2])
    if any(case.get(role) not in (None, CPU) for role in roles):
        name = " with ".join(filter(None, (name, case.name(roles))))
    knobs = [
        knob
        for knob in standings.tuning
        if case.get(knob) not in (None, "auto") and len({c.get(knob) for c in tunings}) == 1
    ]
    notes = [case.name(knobs)] * bool(knobs)
    name = name or (notes.pop() if knobs and not case.runs_on_cpu else case.name(["variant"]))
    notes += ["unverified"] * any(tuning.is_unverified for tuning in tunings)
    return f"{name} ({', '.join(notes)})" if notes else name


def _names(standings: Standings, cases: list[Case]) -> list[Element]:
    shown = standings.by_rival(cases)
    # `auto` picks one of the others, whose name says more.
    shown.sort(key=lambda tunings: tunings[0].variant == "auto")
    names = [case_name(standings, *tunings) for tunings in shown[:_MOST_NAMES_IN_A_CELL]]
    names += [f"and {len(shown) - len(names):,} more"] * (len(shown) > len(names))
    return [tag("div", name) for name in names]


def _share(standings: Standings, share: float) -> str:
    if share in (0, 1):
        return "all" if share else "none"
    if share == SOME and not standings.knows_shares:
        return "part"
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def _cells(standings: Standings, rankings: list[Ranking], where: str) -> dict[str, list[Content]]:
    leaders = [case for ranking in rankings for case in ranking.leaders]
    seconds = {ranking: second for ranking in rankings if (second := ranking.runner_up)}
    shares = list(map(standings.share_on_gpu, leaders))
    measure = standings.measure
    amounts = [e.value for ranking in rankings if (e := measure.of(ranking.cases[0]))]
    leads = [ranking.lead_over(second) for ranking, second in seconds.items()]
    is_tie = len(rankings[0].leaders) > 1
    return {
        "Workload": [where],
        "Input on GPU": [wording.span(_share(standings, end(shares)) for end in (min, max))],
        "Winner": [
            tag("b", *_names(standings, leaders)),
            *[tag("div", "tied, within noise", class_="aside")] * is_tie,
        ],
        measure.label: [wording.span(wording.measured(end(amounts)) for end in (min, max))],
        "Lead": [wording.times(*leads)] if leads else [],
        "Runner-up": [*_names(standings, list(seconds.values()))] or ["none"],
    }


def _note(text: str) -> Element:
    return tag("tr", tag("th", text, colspan="6"), class_="part")


def _table(standings: Standings, rows: Sequence[dict[str, list[Content]] | str]) -> Element:
    has_host_data = any(
        standings.share_on_gpu(case) < 1 for s in standings.all for case in s.ranking.leaders
    )
    hidden = ["Input on GPU"] * (not has_host_data)
    hidden += ["Workload"] * (not standings.dimensions.workload)
    names = [name for name in rows[0] if name not in hidden]
    body = (
        _note(row) if isinstance(row, str) else tag("tr", *(tag("td", *row[n]) for n in names))
        for row in rows
    )
    head = tag("tr", *(tag("th", name) for name in names))
    return tag("table", tag("thead", head), tag("tbody", *body), class_="winners")


def _outcomes(standings: Standings, part: list[Standing]) -> list[list[Ranking]]:
    """Rankings with the same leaders, which all have a runner-up or all lack one."""

    def outcome(ranking: Ranking) -> object:
        leaders = frozenset(case.values(standings.rival) for case in ranking.leaders)
        return leaders, ranking.runner_up is None

    return list(group((standing.ranking for standing in part), outcome).values())


def _summary_rows(standings: Standings) -> Iterator[dict[str, list[Content]] | str]:
    everywhere = standings.overall
    for is_overall, part in group(standings.all, lambda standing: standing.is_overall).items():
        yield from [_WITH_LESS] * (not is_overall)
        outcomes = _outcomes(standings, part)
        commonest = sorted(outcomes, key=len, reverse=True)[:_MOST_ROWS_IN_A_PART]
        for rankings in filter(commonest.__contains__, outcomes):
            where = where_among(rankings, everywhere, standings.dimensions.workload)
            yield _cells(standings, rankings, where)
        if rest := len(outcomes) - len(commonest):
            yield f"See Each workload for {wording.counted(rest, 'more outcome')}"


def _each_workload(standings: Standings) -> Element:
    listed = set(list(standings.workloads)[:_MOST_WORKLOADS_LISTED])
    names = standings.dimensions.workload
    rows = [
        _cells(standings, [r], r.cases[0].naming.settings(names, r.workload) * standing.is_overall)
        for standing in standings.all
        if (r := standing.ranking).workload in listed
    ]
    title = "Each workload"
    if len(listed) < len(standings.workloads):
        title += f" (the first {len(listed)} of {len(standings.workloads):,})"
    return tag("details", tag("summary", title), _table(standings, rows))


def winners(standings: Standings) -> Iterator[Element]:
    """The table, and a longer one if it merges or leaves out anything."""
    rows = list(_summary_rows(standings))
    yield tag("div", _table(standings, rows), class_="scrolls")
    if sum(not isinstance(row, str) for row in rows) < len(standings.all):
        yield _each_workload(standings)
