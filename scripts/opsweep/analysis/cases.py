"""The rows of results folders as plain values."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from opsweep.analysis.naming import Naming
from opsweep.analysis.records import Record
from opsweep.analysis.values import CPU, Key, Value, group, is_placement
from opsweep.results import Folder, setting_names

# Numbers the cases that differ in nothing that the summary lists, such as their data.
CASE_GROUP = "case_group"
_AS_RECORDED = Naming()
_ALWAYS_FILLED = ("operator", "variant", "status")


@dataclass(frozen=True, eq=False)
class Run:
    """The part of one folder that one model of GPU measured. Runs are never pooled."""

    name: str
    gpu: str
    results: Folder

    @cached_property
    def machine(self) -> dict[str, Any]:
        """The manifest describes the machine that began the folder, which may be another."""
        machine = self.results.manifest.get("machine") or {}
        return machine if _gpu_of(self.results) == self.gpu else {"gpu": {"name": self.gpu}}

    @property
    def processor(self) -> str:
        return self.gpu or "no GPU"

    @cached_property
    def _samples_by_case(self) -> dict[Hashable, Any]:
        return self.results.samples.groupby("case", sort=False).indices

    @cached_property
    def _sample_columns(self) -> tuple[Any, Any]:
        return self.results.samples["phase"].to_numpy(), self.results.samples["ms"].to_numpy()

    @cached_property
    def _round_medians(self) -> dict[Hashable, list[float]]:
        samples = self.results.samples
        medians = samples.groupby(["case", "phase", "round"])["ms"].median()
        times = defaultdict(list)
        for (case_id, phase, _), ms in zip(medians.index.tolist(), medians.tolist(), strict=True):
            times[case_id, phase].append(ms)
        return dict(times)

    def round_medians(self, case_id: str, phase: str) -> list[float]:
        return self._round_medians.get((case_id, phase), [])

    def phase_times(self, case_id: str) -> dict[str, list[float]]:
        times, rows = defaultdict(list), self._samples_by_case.get(case_id, [])
        for phase, ms in zip(
            *(cells[rows].tolist() for cells in self._sample_columns), strict=True
        ):
            times[phase].append(ms)
        return dict(times)


@dataclass(frozen=True, eq=False)
class Placing:
    """Where a case's roles lie. The many cases that agree in it share one."""

    roles: dict[str, Value]
    inputs: dict[str, Value]
    needs_cpu: bool

    @cached_property
    def burdens(self) -> set[str]:
        """The roles besides the inputs that are outside GPU memory, such as a hash table."""
        return {n for n, cell in self.roles.items() if n not in self.inputs and cell != "device"}


@dataclass(eq=False, slots=True)
class Case:
    """`cells` is the row without its empty cells, plus `run`, `gpu`, `placement` and `case_group`.

    `settings` are the cells that the experiment chose. A CPU variant has no placements there.
    """

    run: Run
    record: Record
    row: int
    benchmark: str
    operator: str
    variant: str
    status: str
    settings: dict[str, Value]
    cells: dict[str, Any]
    runs_on_cpu: bool
    placing: Placing
    naming: Naming = _AS_RECORDED

    @property
    def has_failed(self) -> bool:
        return self.status not in ("ok", "unsupported")

    @property
    def flags(self) -> list[str]:
        return self.cells["flags"].split("+") if "flags" in self.cells else []

    @property
    def is_unverified(self) -> bool:
        return "unverified" in self.flags

    @property
    def title(self) -> str:
        name = self.naming.value("benchmark", self.benchmark)
        says_all = name != self.benchmark or name in (self.operator, self.cells.get("label"))
        return name if says_all else f"{name} ({self.operator})"

    def phase_times(self) -> dict[str, list[float]]:
        return self.run.phase_times(self.cells.get("case", ""))

    def get(self, name: str) -> Value | None:
        return CPU if self.runs_on_cpu and is_placement(name) else self.cells.get(name)

    def values(self, names: Sequence[str]) -> Key:
        return tuple(map(self.get if self.runs_on_cpu else self.cells.get, names))

    def name(self, columns: Sequence[str]) -> str:
        return self.naming.settings(columns, self.values(columns))


def statuses(cases: Iterable[Case]) -> str:
    counts = Counter(case.status for case in cases)
    return ", ".join(f"{count:,} {status}" for status, count in counts.items())


def by_benchmark(cases: Iterable[Case]) -> list[list[Case]]:
    return list(group(cases, lambda case: (case.benchmark, case.operator)).values())


def placement_columns(cases: list[Case]) -> dict[str, Key]:
    """Each placement column's cells, in the different placings of the cases that use the GPU."""
    placings = dict.fromkeys(case.placing for case in cases if not case.runs_on_cpu)
    names = dict.fromkeys(chain.from_iterable(placing.roles for placing in placings))
    return {name: tuple(placing.roles.get(name) for placing in placings) for name in names}


def unshared_burdens(cases: Iterable[Case]) -> list[str]:
    """The roles that some cases have outside GPU memory, and that others do not have at all."""
    placings = {case.placing for case in cases if not case.runs_on_cpu}
    burdens = sorted({name for placing in placings for name in placing.burdens})
    return [name for name in burdens if any(name not in placing.roles for placing in placings)]


def leading_roles(cases: list[Case]) -> list[str]:
    """The placement column that varies most, and those that are always placed like it."""
    columns = placement_columns(cases)

    def variety(column: Key) -> tuple[int, bool, int]:
        # A role that some variants lack does not vary for that.
        used = set(column) - {None}
        return len(used), used != {"device"}, -column.count(None)

    leader = max(columns.values(), key=variety, default=())
    return [name for name, column in columns.items() if column == leader]


def short_models(gpus: list[str]) -> list[str]:
    """Such as H100 for NVIDIA H100 80GB HBM3, unless that would confuse two of them."""
    names = [gpu or "no GPU" for gpu in gpus]
    short = [model[0] if (model := re.search(r"\w*\d\w*", name)) else name for name in names]
    return short if len(set(short)) == len(short) else names


def _gpu_of(results: Folder) -> str:
    gpu = (results.manifest.get("machine") or {}).get("gpu") or {}
    return str(gpu.get("name", ""))


def _filled_cells(results: Folder) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{} for _ in results.summary.index]
    for name in results.summary.columns:
        filled = results.summary[name].dropna()
        for row, value in zip(filled.index.tolist(), filled.tolist(), strict=True):
            rows[row][name] = value
    return rows


def _placing(record: Record, algorithm: str, names: Sequence[str], cells: Key) -> Placing:
    roles = {name: cell for name, cell in zip(names, cells, strict=True) if cell is not None}
    inputs = {name: cell for name, cell in roles.items() if record.is_input(name)}
    return Placing(roles, inputs, record.needs_cpu(algorithm))


def _read_folder(folder: Path, name: str) -> tuple[list[Run], list[Case]]:
    results = Folder(folder)
    rows, on_gpu = _filled_cells(results), setting_names(results.summary)
    names = {False: on_gpu, True: [name for name in on_gpu if not is_placement(name)]}
    roles = tuple(filter(is_placement, on_gpu))
    fallback = "" if "gpu" in results.summary else _gpu_of(results)
    gpus = dict.fromkeys(cells.setdefault("gpu", fallback) for cells in rows) or [_gpu_of(results)]
    runs = {
        gpu: Run(f"{name} on {model}" if len(gpus) > 1 else name, gpu, results)
        for gpu, model in zip(gpus, short_models(list(gpus)), strict=True)
    }
    record_of, placing_of = cache(partial(Record, results.manifest)), cache(_placing)
    cases = []
    seen: dict[Hashable, int] = {}
    for row, cells in enumerate(rows):
        run, given_name = runs[cells["gpu"]], cells.get("benchmark", "")
        operator, variant, status = [cells.setdefault(key, "") for key in _ALWAYS_FILLED]
        benchmark = cells.setdefault("benchmark", operator)
        record = record_of(operator, given_name)
        on_cpu = record.runs_on_cpu(variant)
        settings = {name: cells[name] for name in names[on_cpu] if name in cells}
        # An `auto` is judged by the variant that it ran.
        algorithm = cells.get("detail.algorithm", variant)
        placing = placing_of(record, algorithm, roles, tuple(map(settings.get, roles)))
        identity = (run, benchmark, operator, variant, *settings, *settings.values())
        cells["run"] = run.name
        cells[CASE_GROUP] = seen[identity] = seen.get(identity, 0) + 1
        labels = benchmark, operator, variant, status
        cases.append(Case(run, record, row, *labels, settings, cells, on_cpu, placing))
    return list(runs.values()), cases


def _short_names(folders: Sequence[Path]) -> list[str]:
    """A report is passed on, so it shows no more of the paths than tells them apart."""
    paths = [folder.resolve().parts for folder in folders]
    depth = 1
    while len({path[-depth:] for path in paths}) < len(paths):
        depth += 1
    return [str(Path(*path[-depth:])) for path in paths]


def read_runs(folders: Sequence[Path]) -> tuple[list[Run], list[Case]]:
    distinct = list({folder.resolve(): folder for folder in folders}.values())
    runs, cases = [], []
    for more_runs, more_cases in map(_read_folder, distinct, _short_names(distinct)):
        runs += more_runs
        cases += more_cases
    for members in by_benchmark(cases):
        role = next(iter(leading_roles(members)), "")
        for case in members:
            case.cells["placement"] = CPU if case.runs_on_cpu else case.cells.get(role, "device")
    return runs, cases
