"""What `run` measures, saves and prints."""

import contextlib
import os
import pty
import re
import statistics

import pytest
from driver import LAST, QUICK, read_csv

SCAN = (
    "{name: scan, operator: scan, repetitions: 2, %s,"
    " column: {values: [-8, -7, -3, 0, 2, 3]}, low: -7, high: 2}"
)
JOIN = (
    "{name: join, operator: join, repetitions: 2, %s,"
    " build_key: {values: [5, 5, -2, 11]}, build_payload: {values: [2, 3, -10, 9]},"
    " probe_key: {values: [-2, 5, 6]}, probe_payload: {values: [7, 4, 1]}}"
)
ANSWERS = {("scan", "ok", "4", "-8"), ("join", "ok", "3", "-50")}


def answers(opsweep):
    columns = ("benchmark", "status", "answer.matches", "answer.sum")
    return {tuple(row[column] for column in columns) for row in opsweep.summary()}


def test_cpu_variants_give_the_known_answers(opsweep):
    opsweep.write(SCAN % "variant: cpu", JOIN % "variant: cpu")
    opsweep.run()
    assert answers(opsweep) == ANSWERS


@pytest.mark.usefixtures("gpu")
def test_gpu_variants_give_the_known_answers_in_every_placement(opsweep):
    placements = "placement: [device, pinned, unified, host]"
    opsweep.write(
        SCAN % f"variant: [auto, cub], {placements}",
        JOIN % f"variant: [auto, linear_probing, radix], {placements}",
    )
    opsweep.run()
    assert len(opsweep.summary()) == 20
    assert answers(opsweep) == ANSWERS


def test_the_summary_agrees_with_the_plan_and_the_samples(opsweep):
    opsweep.write(QUICK)
    overrides = ("--set", "repetitions=7", "--set", "rows=[1000, 3000]")
    opsweep.run(*overrides)
    samples = read_csv(opsweep.results / "samples.csv")
    assert len(opsweep.summary()) == 2
    for row, planned in zip(opsweep.summary(), opsweep.plan(*overrides), strict=True):
        for column, value in planned.items():
            assert column.startswith("memory.") or type(value)(row[column]) == value
        total = [
            float(s["ms"]) for s in samples if (s["case"], s["phase"]) == (row["case"], "total")
        ]
        assert len(total) == 7
        assert float(row["median_ms"]) == statistics.median(total)
        assert float(row["min_ms"]) == min(total)
        bytes_per_ms = int(row["input_bytes"]) / float(row["median_ms"])
        assert float(row["gb_per_s"]) == pytest.approx(bytes_per_ms / 1e6, rel=1e-5)


def test_the_manifest_names_what_was_measured_with(opsweep):
    (opsweep.home / "values.bin").write_bytes(bytes(8))
    opsweep.write(
        "{operator: scan, variant: cpu, column: {file: values.bin, type: i32}, low: 0, high: 1}"
    )
    opsweep.run()
    manifest = opsweep.manifest()
    assert manifest["format_version"] == 1
    assert manifest["commit"] in opsweep("--version").stdout
    assert list(manifest["data"]) == ["values.bin"]
    assert any(name.endswith("/noop.ptx") for name in manifest["modules"])
    assert "benchmarks" in manifest["experiment"]
    assert "gpu" in manifest["machine"]


def test_the_manifest_describes_the_operator(opsweep):
    opsweep.write(JOIN % "variant: cpu")
    opsweep.run()
    join = opsweep.manifest()["operators"]["join"]
    processors = [join["variants"][name]["runs_on"] for name in ("radix", "cooperative", "cpu")]
    assert processors == ["gpu", "both", "cpu"]
    assert join["variants"]["spilling"]["is_paced_by_cpu"]
    further = [f"payload{number}" for number in range(2, 9)]
    assert join["roles"]["probe"] == {"kind": "input", "columns": ["key", "payload", *further]}
    assert join["roles"]["table"]["kind"] == "scratch"
    assert "radix_bits" in join["knobs"]
    assert "build_rows" not in join["knobs"]


@pytest.mark.usefixtures("gpu")
def test_columns_are_placed_one_by_one(opsweep):
    placement = "placement: {build: pinned, probe: pinned+copy, probe.key: [device, unified]}"
    opsweep.write(JOIN % placement)
    opsweep.run()
    assert answers(opsweep) < ANSWERS
    cells = [(row["placement.probe.key"], row["gpu_input_bytes"]) for row in opsweep.summary()]
    assert cells == [("device", "12"), ("unified+demand", "0")]


def test_only_runs_the_case_named(opsweep):
    opsweep.write(QUICK, LAST)
    opsweep.run("--only", opsweep.plan()[1]["case"])
    assert opsweep.statuses() == [("last", "ok")]


def test_each_row_names_its_machine(opsweep):
    opsweep.write(QUICK)
    opsweep.run()
    (row,), gpu = opsweep.summary(), opsweep.manifest()["machine"]["gpu"] or {}
    assert row["host"] == os.uname().nodename
    assert (row["gpu"], row["gpu_uuid"]) == (gpu.get("name", ""), gpu.get("uuid", ""))


def test_profile_runs_one_case_and_saves_nothing(opsweep):
    opsweep.write(QUICK, SCAN % "variant: cpu")
    case = opsweep.plan()[1]["case"]
    assert opsweep.run("--only", case, "--profile").stdout == (
        f"{case} scan cpu: ok, matches 4, sum -8\n"
    )
    assert not (opsweep.home / "out").exists()


def test_the_table_shows_what_varies_and_the_log_has_a_plain_line_a_case(opsweep):
    opsweep.write("{operator: scan, variant: cpu, rows: [2^10, 2^11], seed: 5, repetitions: 2}")
    output = opsweep.run()
    lines = [line.split() for line in output.stdout.splitlines()]
    assert lines[1][:3] == ["variant", "rows", "median"]
    assert [line[:2] for line in lines[2:4]] == [["cpu", "1Ki"], ["cpu", "2Ki"]]
    assert re.findall(r"^\[(\d)/2\] .* ok", output.stderr, re.MULTILINE) == ["1", "2"]
    assert "\x1b" not in output.stderr


def test_a_terminal_gets_a_bar_with_the_time_left(opsweep):
    opsweep.write(QUICK, LAST)
    screen, terminal = pty.openpty()
    process = opsweep.start("run", "sweep.yaml", stderr=terminal)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
        while block := file.read(4096):  # Linux ends a terminal's output with EIO.
            shown += block
    assert process.wait() == 0
    assert re.search(rb"\[#+-+\] 1/2  \d:\d\d:\d\d left", shown)


@pytest.mark.usefixtures("without_gpu")
def test_without_a_gpu_the_cpu_variants_run_and_the_reason_is_said_once(opsweep):
    opsweep.write(SCAN % "variant: [cpu, auto, cub]")
    output = opsweep.run()
    rows = {row["variant"]: row for row in opsweep.summary()}
    assert [rows[name]["status"] for name in ("cpu", "auto")] == ["ok", "unsupported"]
    assert rows["auto"]["median_ms"] == ""
    assert (output.stdout + output.stderr).count(rows["auto"]["message"]) == 1
    assert "only the CPU variants ran" in output.stderr


@pytest.mark.usefixtures("without_gpu")
def test_the_status_is_3_when_nothing_could_run(opsweep):
    opsweep.write("{name: launch, operator: noop}")
    opsweep.run(status=3)
    assert opsweep.statuses() == [("launch", "unsupported")]


def test_a_case_too_large_for_the_machine_fails_and_the_sweep_goes_on(opsweep):
    opsweep.write("{name: huge, operator: scan, variant: cpu, rows: 2^40, value_bytes: 8}", LAST)
    output = opsweep.run(status=1)
    assert opsweep.statuses() == [("huge", "out_of_memory"), ("last", "ok")]
    assert opsweep.summary()[0]["message"] in output.stdout


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        (r"=SUM(1,\"2\")", '\'=SUM(1,"2")'),
        ("-5", "'-5"),
        ("'@x", "''@x"),
        ("{} $(größe)", "{} $(größe)"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(opsweep, name, cell):
    opsweep.write(QUICK.replace("quick", f'"{name}"'))
    opsweep.run()
    assert opsweep.statuses() == [(cell, "ok")]


def test_control_characters_do_not_reach_the_terminal(opsweep):
    opsweep.write(QUICK)
    output = opsweep.run("-o", "\x1b[2Jresults")
    assert r"\x1b[2Jresults" in output.stderr
    assert "\x1b" not in output.stdout + output.stderr
