"""A results folder holds what it takes to run its experiment again."""

import json
import shutil

import numpy as np
import pytest
from driver import CHECKOUT, QUICK, read_csv


def planned(opsweep, file):
    return [case["case"] for case in json.loads(opsweep("plan", file, "--json").stdout)]


def answers(rows):
    return [(row["case"], row["status"], row["answer.matches"], row["answer.sum"]) for row in rows]


def test_a_moved_folder_gives_the_same_answers(opsweep):
    np.save(opsweep.home / "my: keys.npy", np.arange(1, 101, dtype=np.int32))
    opsweep.write(
        "{name: '#1: \"a\", ~', operator: scan, variant: cpu,"
        " column: 'my: keys.npy', low: [1, 100]}"
    )
    opsweep.run("--set", "high=100", "--set", "repetitions=2")
    first = opsweep.summary()
    assert [row["answer.sum"] for row in first] == ["5050", "100"]

    shutil.move(opsweep.results, opsweep.home / "sent")
    (opsweep.home / "my: keys.npy").unlink()
    opsweep("run", "sent/experiment.yaml")
    assert answers(read_csv(opsweep.home / "out/sent-rerun/summary.csv")) == answers(first)


def test_large_data_is_pointed_at_and_not_copied(opsweep):
    np.save(opsweep.home / "keys.npy", np.zeros(3 << 20, dtype=np.int32))
    opsweep.write(
        "{operator: scan, variant: cpu, column: keys.npy, low: 0, high: 1, repetitions: 1}"
    )
    opsweep.run()
    assert not (opsweep.results / "inputs").exists()
    assert planned(opsweep, opsweep.results / "experiment.yaml") == planned(opsweep, "sweep.yaml")


def test_a_module_is_kept_with_its_headers(opsweep):
    (opsweep.home / "mine/kernels").mkdir(parents=True)
    (opsweep.home / "mine/seven.cuh").write_text("constexpr int kSeven = 7;\n")
    (opsweep.home / "mine/kernels/k.cu").write_text(
        '#include "../seven.cuh"\nextern "C" __global__ void k() { static_assert(kSeven == 7); }\n'
    )
    opsweep.write(
        QUICK, "{operator: kernel, module: mine/kernels/k.cu, entry: k, grid: 1, block: 1}"
    )
    before = planned(opsweep, "sweep.yaml")
    opsweep.run()
    shutil.rmtree(opsweep.home / "mine")
    assert planned(opsweep, opsweep.results / "experiment.yaml") == before


@pytest.mark.parametrize(
    "example", sorted((CHECKOUT / "examples/kernel").glob("*.yaml")), ids=lambda path: path.stem
)
def test_the_examples_read_back_to_the_same_cases(opsweep, example):
    cases = planned(opsweep, example)
    run = opsweep.start("run", example, "-o", "kept", "--only", cases[0])
    run.communicate()
    assert planned(opsweep, "kept/experiment.yaml") == cases


def test_a_users_own_file_of_that_name_is_left_alone(opsweep):
    opsweep.write(QUICK)
    opsweep.run()
    (opsweep.results / "experiment.yaml").write_text("# my notes\n")
    opsweep.run()
    assert (opsweep.results / "experiment.yaml").read_text() == "# my notes\n"
