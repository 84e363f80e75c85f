"""What Python learns from a manifest, and what it assumes of the first release's."""

import json

import pytest

from opsweep.analysis.cases import read_runs
from opsweep.analysis.dimensions import dimensions_of
from sweeps import sweep

FUTURE = {
    "variants": {
        "simd": {"runs_on": "cpu", "is_paced_by_cpu": False},
        "cpu_like": {"runs_on": "gpu", "is_paced_by_cpu": False},
        "staged": {"runs_on": "gpu", "is_paced_by_cpu": True},
    },
    "roles": {"table": {"kind": "input"}, "heap": {"kind": "scratch"}},
    "knobs": ["unroll"],
}


@pytest.fixture
def read(results_folder):
    return lambda cases: read_runs([results_folder(cases, operators={"scan": FUTURE})])[1]


def test_a_variants_processor_is_not_guessed_from_its_name(read):
    cases = read(sweep(variant=["simd", "cpu_like", "staged"]))
    assert [(c.runs_on_cpu, c.placing.needs_cpu) for c in cases] == [(1, 1), (0, 0), (0, 1)]


def test_inputs_are_the_roles_of_that_kind_and_their_columns(read):
    placed = {"placement.table": "device", "placement.table.key": "pinned+direct"}
    (case,) = read([placed | {"placement.heap": "device", "variant": "staged"}])
    assert case.placing.inputs == placed


def test_only_the_recorded_knobs_leave_the_task_alone(read):
    found = dimensions_of(read(sweep({"variant": "staged"}, unroll=[1, 2], grid=[3, 4])))
    assert (found.knobs, found.workload) == (["unroll"], ["grid"])


@pytest.mark.parametrize(("ran", "verdict"), [("radix", "slower"), ("spilling", "inconclusive")])
def test_auto_gets_the_noise_allowance_of_what_it_ran(command, results_folder, ran, verdict):
    case = {"operator": "join", "placement.build": "pinned+direct", "detail.algorithm": ran}
    folders = [results_folder([case | {"median_ms": ms}], name=str(ms)) for ms in (100, 104)]
    (pair,) = json.loads(command("compare", *folders, "--json").out)["pairs"]
    assert pair["verdict"] == verdict
