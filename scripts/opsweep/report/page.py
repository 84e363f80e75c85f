"""Lays out the page: findings, then figures, the table of cases, and the machines."""

import base64
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import resources
from xml.etree.ElementTree import Element

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, Run, statuses
from opsweep.analysis.difference import stays_on_gpu
from opsweep.analysis.dimensions import Dimensions, dimensions_of
from opsweep.analysis.machines import machine_facts, machine_summary
from opsweep.analysis.values import group, is_placement
from opsweep.figures.sheet import Image, render
from opsweep.report.case_table import case_table
from opsweep.report.findings import findings, run_against_run
from opsweep.report.html import Content, document, table, tag
from opsweep.report.sheets import Figure
from opsweep.report.traffic import traffic

_MOST_CAUSES = 8
_MOST_CASES_NAMED = 6
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_ON_FINDINGS = (
    "The runner-up is the fastest rival that is behind by more than noise, and the lead is the "
    "winner's speed-up over it. A difference is more than noise if the ratio's 95% interval leaves "
    "out 1, even when widened for drift between runs. Each further winner is the fastest of those "
    "that start with less of the input in GPU memory than the winner before it."
)
_ON_FIGURES = (
    "Points and bars are medians, and whiskers their 95% intervals. Throughput is the input's "
    "bytes over the time, with 1 GB = 10⁹ bytes. Dashed lines are the machine's measured read "
    "bandwidths, and at the dotted line the swept input is as large as the GPU's L2 cache."
)


@dataclass(frozen=True)
class Benchmark:
    anchor: str
    cases: list[Case]
    figures: list[Figure]

    @cached_property
    def dimensions(self) -> Dimensions:
        return dimensions_of(self.cases)

    @property
    def is_small(self) -> bool:
        return [figure.sheet.columns for figure in self.figures] == [1]


def _overview(runs: list[Run], cases: list[Case]) -> Iterator[Element]:
    by_run = group(cases, lambda case: case.run)
    for run in runs:
        name: list[Content] = [tag("b", run.name), ": "] if len(runs) > 1 else []
        counts = statuses(by_run.get(run, [])) or "none yet"
        yield tag("p", *name, f"{machine_summary(run)}. Cases: {counts}.", class_="run")
    for run in {id(run.results): run for run in runs}.values():
        if missing := run.results.cases_to_come:
            text = (
                f"{run.name} is unfinished, with {wording.counted(missing, 'case')} still to come."
            )
            yield tag("p", f"{text} The findings may change.", class_="notice")
    if unverified := sum(case.is_unverified for case in cases):
        text = (
            f"Unverified: {wording.counted(unverified, 'case')}, timed with no check of the answer."
        )
        yield tag("p", text, class_="notice")
    if untuned := sum("untuned" in case.flags for case in cases):
        text = f"Untuned: {wording.counted(untuned, 'case')} ran with another GPU's tuning"
        yield tag("p", f"{text}, so rivals may look too good.", class_="notice")
    if cases and not any(case.status == "ok" for case in cases):
        yield tag("p", "No case was measured. The causes are below.", class_="notice failed")


def _findings(benchmark: Benchmark, names_runs: bool) -> Element:
    items = []
    by_run = group(benchmark.cases, lambda case: case.run)
    for run, cases in by_run.items():
        items += [tag("p", run.name, class_="label")] * names_runs
        items += findings(cases)
    baseline, *others = by_run
    for run in others:
        items += run_against_run(baseline, run, benchmark.cases)
    title = tag("a", benchmark.cases[0].title, href=f"#{benchmark.anchor}")
    return tag("div", tag("h3", title), tag("div", *items), class_="finding")


def _figure(figure: Figure) -> Element:
    drawn = render([figure.sheet], Image("svg", figure.sheet.width, is_for_a_page=True))
    svg = base64.b64encode(drawn).decode()
    image = tag("img", src=f"data:image/svg+xml;base64,{svg}", alt=figure.caption)
    kind = "narrow" if figure.sheet.columns == 1 else "wide"
    return tag("figure", image, tag("figcaption", figure.caption), class_=kind)


def _omissions(cases: list[Case], names: list[str]) -> Iterator[Element]:
    """The cases that the figures have no point for, by cause; failures first."""

    def cause(case: Case) -> tuple[str, str]:
        if case.status == "ok":
            return "ok", "the input is empty, so its time is only in the table"
        return case.status, case.cells.get("message", "no message")

    has_input = any(case.cells.get("input_bytes") for case in cases)
    absent = [
        c for c in cases if c.status != "ok" or (has_input and not c.cells.get("input_bytes"))
    ]
    causes = list(group(sorted(absent, key=lambda case: not case.has_failed), cause).items())
    for (status, message), some in causes[:_MOST_CAUSES]:
        examples = [case.name(names) for case in some[:_MOST_CASES_NAMED] if names]
        examples += [f"and {len(some) - len(examples):,} more"] * (len(some) > _MOST_CASES_NAMED)
        yield tag(
            "div",
            tag("b", f"{len(some):,} {status}: "),
            tag("span", message, class_="message"),
            tag("div", "; ".join(examples), class_="aside"),
            class_="omitted failed" if some[0].has_failed else "omitted",
        )
    if rest := [case for _, some in causes[_MOST_CAUSES:] for case in some]:
        yield tag("p", f"The table has the other causes: {statuses(rest)}.", class_="aside")


def _fixed_settings(cases: list[Case], dimensions: Dimensions) -> str:
    """What the figures do not say, without the defaults that say nothing."""
    variants = wording.listed(list(dict.fromkeys(case.variant for case in cases)))
    fixed = {"variant": f"variant={variants}"} if "variant" not in dimensions.names else {}
    if all(map(stays_on_gpu, cases)) and not any(map(is_placement, dimensions.names)):
        fixed["placement"] = f"placement={cases[0].get('placement')}"
    plain = ("auto", "default", "device")
    said = fixed | {name: value for name, value in dimensions.fixed.items() if value not in plain}
    return cases[0].naming.settings(list(said), tuple(said.values()))


def _section(benchmark: Benchmark, names_runs: bool) -> Iterator[Element]:
    dimensions = benchmark.dimensions
    yield tag("h3", benchmark.cases[0].title, id=benchmark.anchor)
    yield tag("p", _fixed_settings(benchmark.cases, dimensions), class_="aside")
    yield tag("div", *map(_figure, benchmark.figures), class_="figures")
    names = ["run"] * names_runs + dimensions.names
    yield from traffic(benchmark.cases, names)
    yield from _omissions(benchmark.cases, names)


def _machines(runs: list[Run]) -> Element:
    """Runs with the same facts share a column."""
    alike = group(runs, lambda run: tuple(machine_facts(run).items()))
    columns = [dict(facts) for facts in alike]
    names = dict.fromkeys(name for facts in columns for name in facts)
    head = ["", *(wording.listed([run.name for run in some]) for some in alike.values())]
    rows = ([name, *(facts.get(name, "") for facts in columns)] for name in names)
    return tag("div", table(head, rows, "machine"), class_="scrolls")


def _resource(name: str) -> str:
    return resources.files("opsweep.report").joinpath(name).read_text(encoding="utf-8")


def render_page(
    runs: list[Run], benchmarks: list[Benchmark], figures_left_out: bool, where: list[str]
) -> str:
    cases = [case for benchmark in benchmarks for case in benchmark.cases]
    title, names_runs = wording.listed([run.name for run in runs]), len(runs) > 1
    body = [tag("h1", tag("span", "opsweep report"), title), *_overview(runs, cases)]
    if where:
        body.append(tag("p", f"Only the cases with {', '.join(where)}.", class_="notice"))
    if cases:
        body += [tag("h2", "Findings"), *(_findings(b, names_runs) for b in benchmarks)]
        if any(case.status == "ok" for case in cases):
            body += [tag("p", _ON_FINDINGS, class_="aside"), tag("h2", "Figures")]
            body.append(tag("p", _ON_FIGURES, class_="aside"))
        if figures_left_out:
            text = "Some figures are left out for length. Narrow the report with --where."
            body.append(tag("p", text, class_="notice"))
        sections = (
            tag("section", *_section(b, names_runs), class_="half" if b.is_small else "")
            for b in benchmarks
        )
        body.append(tag("div", *sections, class_="sections"))
        swept = Counter(name for b in benchmarks for name in b.dimensions.names * len(b.cases))
        body += [tag("h2", "Cases"), *case_table(cases, swept)]
    body += [tag("h2", "Machine"), _machines(runs), tag("script", _resource("table.js"))]
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"opsweep: {title}"),
        tag("style", _resource("style.css")),
    )
    return document(tag("html", tag("head", *head), tag("body", *body), lang="en"))
