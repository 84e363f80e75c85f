"""What a run was measured with."""

from collections.abc import Iterator
from typing import Any

from opsweep.analysis import wording
from opsweep.analysis.cases import Run


def _flattened(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Whatever the manifest holds, so that new keys show without a change here."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _flattened(f"{name}[{index}]", inner)
    elif name.endswith("_bytes") and isinstance(value, int):
        unit, power = ("GiB", 30) if value >= 2**30 else ("MiB", 20)
        yield name, f"{wording.measured(value / 2**power)} {unit}"
    else:
        yield name, "none" if value is None else str(value)


def machine_facts(run: Run) -> dict[str, str]:
    facts = dict(_flattened("", run.machine))
    summary = run.results.summary
    if "host" in summary and "gpu" in summary:
        hosts = summary["host"][summary["gpu"].fillna("") == run.gpu].dropna().unique()
        facts |= {"host": ", ".join(sorted(hosts))} if len(hosts) else {}
    return facts | dict(_flattened("commit", run.results.manifest.get("commit")))


def build_facts(run: Run) -> dict[str, str]:
    """The hashes of the executable, the modules and the data."""
    manifest = run.results.manifest
    return dict(_flattened("", {k: manifest.get(k) for k in ("executable", "modules", "data")}))


def machine_summary(run: Run) -> str:
    facts = machine_facts(run)
    patterns = {
        "link.generation": "PCIe {}",
        "cpu.model": "{}",
        "cpu.threads": "{} threads",
        "driver": "driver {}",
        "toolkit": "CUDA {}",
    }
    known = [
        text.format(facts[k]) for k, text in patterns.items() if facts.get(k, "none") != "none"
    ]
    return ", ".join([run.gpu or "No GPU", *known])
