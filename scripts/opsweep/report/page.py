"""Lays out the HTML page. It is built as a tree, so users' text can only ever be text."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from typing import Any
from xml.etree.ElementTree import Element, tostring

from opsweep.report import wording
from opsweep.report.cases import Case
from opsweep.report.charts import Benchmark, Chart, group
from opsweep.report.figures import render

MOST_CHARTS_FOR_A_BENCHMARK = 24
_MOST_CASES_NAMED = 8
_LEGEND = (
    "Points and bars are medians, and whiskers their confidence intervals. Throughput is the "
    "input's bytes over the time, with 1 GB = 10⁹ bytes. A cross on the x axis is a case with "
    "no result."
)


@dataclass(frozen=True)
class Run:
    name: str
    columns: list[str]
    benchmarks: list[Benchmark]
    manifest: dict[str, Any]


def drawn_charts(benchmark: Benchmark) -> list[Chart]:
    return [chart for chart in benchmark.charts if chart.is_measured][:MOST_CHARTS_FOR_A_BENCHMARK]


def _tag(name: str, text: str = "", *children: Element, **attributes: str) -> Element:
    element = Element(name, {key.rstrip("_"): value for key, value in attributes.items()})
    element.text = text
    element.extend(children)
    return element


def _image(chart: Chart) -> Element:
    svg = base64.b64encode(render([chart], "svg")).decode()
    parts = (chart.title, wording.settings(chart.facet), chart.measure.label, chart.x_label)
    return _tag("img", src=f"data:image/svg+xml;base64,{svg}", alt="; ".join(filter(None, parts)))


def _case_name(case: Case, benchmark: Benchmark) -> str:
    varying = {name: value for name, value in case.settings.items() if name not in benchmark.fixed}
    parts = (case.variant, wording.settings(case.placements), wording.settings(varying))
    return ", ".join(filter(None, parts))


def _omission(case: Case) -> tuple[str, str]:
    return (case.status, case.message or "no message")


def _omissions(benchmark: Benchmark) -> Iterator[Element]:
    """The cases that the figures have no point for, by cause."""
    causes = group((case for case in benchmark.cases if case.status != "ok"), _omission)
    empty = dict.fromkeys(
        case
        for chart in benchmark.charts
        for cases in chart.series.values()
        for case in cases
        if case.status == "ok"
        and (not chart.measure.of(case) or (chart.x and not case.settings[chart.x]))
    )
    if empty:
        causes["ok", "the input is empty, so its time is only in the table"] = list(empty)
    for (status, message), cases in causes.items():
        names = [_case_name(case, benchmark) for case in cases[:_MOST_CASES_NAMED]]
        if len(cases) > len(names):
            names.append(f"and {len(cases) - len(names):,} more in the table")
        yield _tag(
            "div",
            "",
            _tag("strong", f"{len(cases):,} {status}: "),
            _tag("span", message, class_="message"),
            _tag("ul", "", *(_tag("li", name) for name in names)),
            class_="omitted" if status in ("ok", "unsupported") else "omitted failed",
        )


def _cell(name: str, value: Any) -> Element:
    if value is None or isinstance(value, str):
        return _tag("td", value or "", class_="message" if name == "message" else "text")
    is_measure = name.endswith(("_ms", "_per_s")) or name == "share_of_limit"
    return _tag("td", wording.measured(value, 4) if is_measure else wording.exact(value))


def _case_table(benchmark: Benchmark, columns: list[str]) -> Element:
    said_above = {"benchmark", "operator", *benchmark.fixed}
    used = {name for case in benchmark.cases for name in case.cells} - said_above
    # The long cells go last, so that the times are in view without scrolling.
    names = sorted((n for n in columns if n in used), key=lambda n: n in ("case", "message"))
    rows = (
        _tag("tr", "", *(_cell(name, case.cells.get(name)) for name in names))
        for case in benchmark.cases
    )
    head = _tag("thead", "", _tag("tr", "", *(_tag("th", name) for name in names)))
    return _tag("div", "", _tag("table", "", head, _tag("tbody", "", *rows)), class_="cases")


def _benchmark_section(benchmark: Benchmark, columns: list[str]) -> Iterator[Element]:
    yield _tag("h3", benchmark.title)
    yield _tag("p", wording.settings(benchmark.fixed), class_="aside")
    charts = drawn_charts(benchmark)
    yield _tag("div", "", *map(_image, charts), class_="charts")
    if undrawn := sum(chart.is_measured for chart in benchmark.charts) - len(charts):
        yield _tag("p", f"{undrawn:,} more figures are left out; their cases are in the table.")
    yield from _omissions(benchmark)
    yield _case_table(benchmark, columns)


def _facts(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Flatten whatever the manifest holds, so that new keys show without a change here."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _facts(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _facts(f"{name}[{index}]", inner)
    elif name.endswith("_bytes") and isinstance(value, int):
        yield name, f"{value:,} ({wording.measured(value / 2**20)} MiB)"
    else:
        yield name, "none" if value is None else str(value)


def _machine_table(manifest: dict[str, Any]) -> Element:
    facts = [*_facts("", manifest.get("machine")), *_facts("commit", manifest.get("commit"))]
    rows = (_tag("tr", "", _tag("th", name), _tag("td", text)) for name, text in facts if name)
    return _tag("table", "", *rows, class_="machine")


def _run_section(run: Run) -> Iterator[Element]:
    cases = [case for benchmark in run.benchmarks for case in benchmark.cases]
    counts = (
        f"{len(some):,} {status}" for status, some in group(cases, lambda c: c.status).items()
    )
    yield _tag("h2", run.name)
    yield _tag("p", f"Cases: {', '.join(counts) or 'none yet'}.")
    for benchmark in run.benchmarks:
        yield _tag("section", "", *_benchmark_section(benchmark, run.columns))
    yield _tag("section", "", _tag("h3", "Machine"), _machine_table(run.manifest))


def render_page(runs: list[Run]) -> str:
    style = resources.files("opsweep.report").joinpath("style.css").read_text(encoding="utf-8")
    head = (
        _tag("meta", charset="utf-8"),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"opsweep: {', '.join(run.name for run in runs)}"),
        _tag("style", style),
    )
    body = (
        _tag("h1", "opsweep report"),
        _tag("p", _LEGEND, class_="aside"),
        *(_tag("article", "", *_run_section(run)) for run in runs),
    )
    page = _tag("html", "", _tag("head", "", *head), _tag("body", "", *body), lang="en")
    return f"<!DOCTYPE html>\n{tostring(page, encoding='unicode', method='html')}\n"
