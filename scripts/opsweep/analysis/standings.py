"""Who wins each workload, and who wins it when less of the input may start in GPU memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from opsweep.analysis.cases import Case, leading_roles, placement_columns, unshared_burdens
from opsweep.analysis.difference import IN_GPU_MEMORY
from opsweep.analysis.dimensions import dimensions_of
from opsweep.analysis.measures import best_measure
from opsweep.analysis.ranking import Ranking, fastest_first, rank, workloads_of
from opsweep.analysis.values import Key, group

# What stands for a share that is neither all nor none, in folders that do not record it.
SOME = 0.5


def _share_by_placement(case: Case) -> float:
    placements = set(case.placing.inputs.values())
    if placements.issubset(IN_GPU_MEMORY):
        return 1
    return 0 if placements.isdisjoint((*IN_GPU_MEMORY, "hybrid")) else SOME


def _as_shown(share: float) -> float:
    """Shares that read alike, such as two that are "under 1%", count as equal."""
    if share in (0, 1):
        return share
    return 0.005 if share < 0.01 else 0.995 if share > 0.99 else round(share, 2)


def _places(roles: list[str], case: Case) -> Key:
    return tuple(case.get(role) if role in case.placing.burdens else "device" for role in roles)


@dataclass(frozen=True)
class Standing:
    """`is_overall` unless the cases with as much input on the GPU as earlier leaders are out."""

    ranking: Ranking
    is_overall: bool


class Standings:
    """For the cases of one benchmark in one run. A method is a variant with its placements, and
    competes at its best tuning. Where there is only one method, its tunings compete.

    Where only some cases have a role, placing it outside GPU memory makes another workload: the
    others would win for not having been asked."""

    def __init__(self, cases: list[Case]) -> None:
        found, burdens = dimensions_of(cases), unshared_burdens(cases)
        self.dimensions = dimensions = replace(
            found,
            workload=found.workload + burdens,
            methods=[name for name in found.methods if name not in burdens],
            knobs=[name for name in found.knobs if name not in burdens],
        )
        self.measure = best_measure(cases)
        named = leading_roles(cases) if "placement" in dimensions.methods else dimensions.methods
        columns = placement_columns(cases).items()
        varied = [name for name, cells in columns if len(set(cells) - {None}) > 1]
        roles = [name for name in varied if name not in (*named, *burdens)]
        self.method = list(dict.fromkeys([*dimensions.methods, *roles]))
        self.tuning = [name for name in dimensions.knobs if name not in self.method]
        self.rival = self.method or self.tuning
        self.workloads = {
            workload + places: measured
            for workload, members in workloads_of(cases, found).items()
            for places, alike in group(members, partial(_places, burdens)).items()
            if (measured := fastest_first(alike, self.measure))
        }
        on_gpu = [c for some in self.workloads.values() for c in some if not c.runs_on_cpu]
        self.knows_shares = all(case.cells.get("stored_bytes") is not None for case in on_gpu)
        self.all = [s for item in self.workloads.items() for s in self._standings(*item)]

    def share_on_gpu(self, case: Case) -> float:
        """The share of the input's bytes that is in GPU memory when the clock starts."""
        if case.runs_on_cpu:
            return 0
        if self.knows_shares and (stored := case.cells["stored_bytes"]):
            return _as_shown(case.cells.get("gpu_input_bytes", 0) / stored)
        return _share_by_placement(case)

    def by_rival(self, cases: list[Case]) -> list[list[Case]]:
        return list(group(cases, lambda case: case.values(self.rival)).values())

    def _standings(self, workload: Key, cases: list[Case]) -> Iterator[Standing]:
        shares = {case: self.share_on_gpu(case) for case in cases}
        left = cases
        while left:
            ranking = rank(workload, [tunings[0] for tunings in self.by_rival(left)], self.measure)
            yield Standing(ranking, is_overall=left is cases)
            least = min(shares[case] for case in ranking.leaders)
            left = [case for case in left if shares[case] < least]

    @property
    def overall(self) -> list[Ranking]:
        return [standing.ranking for standing in self.all if standing.is_overall]
