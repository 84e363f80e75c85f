"""Results in the JSON format of Google Benchmark, for its compare.py and for dashboards."""

import json
import statistics
from collections.abc import Iterator
from typing import Any

from opsweep.analysis import wording
from opsweep.analysis.cases import Case, by_benchmark
from opsweep.analysis.dimensions import dimensions_of
from opsweep.analysis.machines import machine_facts
from opsweep.errors import InputError


def _name(case: Case, varying: list[str]) -> str:
    """compare.py pairs by name. A flag is part of it, since that tool shows no label."""
    settings = (f"{n}:{wording.exact(v)}" for n in varying if (v := case.get(n)) is not None)
    parts = [case.benchmark, *[case.operator] * (case.operator != case.benchmark), case.variant]
    return wording.printable("/".join([*parts, *settings, *["unverified"] * case.is_unverified]))


def _times(case: Case, ms: float) -> dict[str, Any]:
    """There is no CPU time to give, and readers of the format expect one."""
    times = {"iterations": 1, "real_time": ms * 1e6, "cpu_time": ms * 1e6, "time_unit": "ns"}
    for counter, column in (
        ("bytes_per_second", "input_bytes"),
        ("items_per_second", "input_rows"),
    ):
        if ms > 0 and case.cells.get(column):
            times[counter] = case.cells[column] / ms * 1000
    return times


def _entries(case: Case, name: str, family: int, instance: int) -> Iterator[dict[str, Any]]:
    samples = case.phase_times().get("total", [])
    common = {
        "name": name,
        "family_index": family,
        "per_family_instance_index": instance,
        "run_name": name,
        "run_type": "iteration",
        "repetitions": len(samples),
        "threads": 1,
        "label": " ".join([case.cells.get("case", ""), *case.flags]),
    }
    for index, ms in enumerate(samples):
        yield common | {"repetition_index": index} | _times(case, ms)
    if len(samples) > 1:
        for kind, ms in (
            ("mean", statistics.fmean(samples)),
            ("median", statistics.median(samples)),
        ):
            aggregate = {"run_type": "aggregate", "aggregate_name": kind, "aggregate_unit": "time"}
            yield common | {"name": f"{name}_{kind}"} | aggregate | _times(case, ms)


def benchmark_json(cases: list[Case], whole_folder: list[Case]) -> str:
    """Names hold what varies in the whole folder, so that `--where` does not change them."""
    run, *others = dict.fromkeys(case.run for case in cases)
    if others:
        gpus = wording.listed([each.processor for each in (run, *others)])
        raise InputError(f"one JSON file cannot keep {gpus} apart; choose with --where gpu=NAME")
    kept = set(cases)
    entries: list[dict[str, Any]] = []
    for family, members in enumerate(by_benchmark(whole_folder)):
        varying = [name for name in dimensions_of(members).names if name != "variant"]
        for instance, case in enumerate(members):
            entries += (
                _entries(case, _name(case, varying), family, instance) if case in kept else []
            )
    facts = machine_facts(run)
    context = {"executable": "opsweep", "host_name": facts.get("host", "")} | facts
    # Among the benchmarks, compare.py would need a time for them, and would take it for real.
    unmeasured = [
        {name: case.get(name) for name in ("case", "benchmark", "status", "message")}
        for case in cases
        if case.status != "ok"
    ]
    document = {"context": context, "benchmarks": entries, "unmeasured": unmeasured}
    return json.dumps(document, indent=1)
