"""A results folder holds what it takes to run its experiment again."""

import json
import shutil
import sys

import numpy as np
import pytest
from driver import CHECKOUT, QUICK, experiment_of, read_csv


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


@pytest.mark.parametrize("rows", [3, 3 << 20], ids=["copied", "pointed at"])
def test_a_path_that_climbs_out_of_a_linked_folder_keeps_its_file(opsweep, rows):
    (opsweep.home / "lab/sweeps").mkdir(parents=True)
    (opsweep.home / "sweeps").symlink_to("lab/sweeps")
    for folder, value in (("lab", 1), (".", 2)):
        np.save(opsweep.home / folder / "blob.npy", np.full(rows, value, dtype=np.int32))
        (opsweep.home / folder / "blob.npy").rename(opsweep.home / folder / "blob")
        (opsweep.home / folder / "keys.npy").symlink_to("blob")
        (opsweep.home / folder / "value.cuh").write_text(f"constexpr int kValue = {value};\n")
    (opsweep.home / "sweeps/k.cu").write_text(
        '#include "../value.cuh"\nextern "C" __global__ void k() { static_assert(kValue == 1); }\n'
    )
    (opsweep.home / "sweeps/s.yaml").write_text(
        experiment_of(
            "{operator: scan, variant: cpu, column: ../keys.npy, low: 0, high: 9, repetitions: 1}",
            "{operator: kernel, module: k.cu, entry: k, grid: 1, block: 1}",
        )
    )
    assert "warning" not in opsweep("run", "sweeps/s.yaml", "-o", "out/sweep").stderr
    assert opsweep.summary()[0]["answer.sum"] == str(rows)
    assert planned(opsweep, "out/sweep/experiment.yaml") == planned(opsweep, "sweeps/s.yaml")


def test_a_file_that_is_edited_while_the_run_starts_is_not_kept_as_what_was_measured(opsweep):
    editor = opsweep.home / "python"
    editor.write_text(f'#!/bin/sh\n{sys.executable} "$@" && sed -i s/min/max/ mine.sql\n')
    editor.chmod(0o755)
    opsweep.env["OPSWEEP_PYTHON"] = str(editor)
    (opsweep.home / "mine.sql").write_text("SELECT min(d_year) FROM date")
    opsweep.write("{operator: query, variant: cpu, query: mine.sql, scale_factor: 0.01}")
    assert "no copy of mine.sql is kept" in opsweep.run().stderr
    assert not list(opsweep.results.rglob("*.sql"))


def test_an_experiment_whose_aliases_expand_past_the_limit_for_a_file_runs_again(opsweep):
    values = ", ".join(["1000000000000"] * 8000)
    first = "&first " + QUICK.replace(
        "rows: 100", f"column: {{values: [{values}]}}, low: 0, high: 1"
    )
    opsweep.write(first.replace("low", "value_bytes: 8, low"), *["*first"] * 10)
    opsweep.run()
    assert (opsweep.results / "experiment.yaml").stat().st_size > 2**20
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
