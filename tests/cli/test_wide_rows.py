"""Joins with several payloads a side, as an experiment spells them."""

import numpy as np
import pytest

KEYS = "operator: join, output: rows, build_key: keys.npy, probe_key: keys.npy"


@pytest.fixture
def columns(opsweep):
    np.save(opsweep.home / "keys.npy", np.array([5, 6, 7], dtype=np.int32))
    np.save(opsweep.home / "long.npy", np.array([2**40, 1, -1], dtype=np.int64))
    np.save(opsweep.home / "short.npy", np.array([1, 2], dtype=np.int32))
    return opsweep


def test_given_payloads_decide_their_count_and_width(columns):
    cpu = f"{KEYS}, variant: cpu, repetitions: 1"
    columns.write(
        f"{{{cpu}, build_payload3: long.npy}}",
        f"{{{cpu}, build_payload: long.npy, payload_bytes: 8, probe_payloads: 2}}",
    )
    columns.run()
    shown = ("build_payloads", "key_bytes", "payload_bytes", "input_bytes", "answer.sum")
    assert [[int(row[name]) for name in shown] for row in columns.summary()] == [
        [3, 8, 8, 3 * 6 * 8, 1 + 4 + 9],
        [1, 4, 8, 3 * (2 * 4 + 3 * 8), 2**40 + 2 - 3],
    ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("probe_payload2: short.npy", "it has 2 rows, but probe_key has 3"),
        ("probe_payload2: long.npy, payload_bytes: 4", "set a larger payload_bytes"),
        ("build_payloads: 9", "build_payloads"),
        ("build_payload9: long.npy", "build_payload9"),
    ],
)
def test_payloads_that_cannot_be_meant_are_refused(columns, settings, cause):
    columns.write(f"{{{KEYS}, {settings}}}")
    assert cause in columns("plan", "sweep.yaml", status=2).stderr


def test_payloads_that_are_not_read_get_a_warning(columns):
    columns.write(
        f"{{{KEYS}, build_payload2: long.npy, build_payloads: [1, 2]}}",
        "{operator: join, probe_payloads: 3}",
    )
    warnings = columns("plan", "sweep.yaml").stderr
    assert "build_payload2 is not read where build_payloads is 1" in warnings
    assert "output: sum reads only the first payload" in warnings


def test_a_case_keeps_its_id_when_defaults_are_spelt_out_or_absent_columns_placed(opsweep):
    def id_of(settings):
        opsweep.write(f"{{name: j, operator: join, placement.probe.key: pinned, {settings}}}")
        (case,) = opsweep.plan()
        return case["case"]

    plain = id_of("key_bytes: 8")
    assert id_of("key_bytes: 8, payload_bytes: 8, build_payloads: 1, materialise: auto") == plain
    assert id_of("key_bytes: 8, placement.probe.payload2: [host, pinned]") == plain
    assert id_of("key_bytes: 8, payload_bytes: 4") != plain


def test_excluding_a_placement_asks_only_about_the_columns_that_a_case_has(opsweep):
    opsweep.write(
        "{operator: join, output: rows, probe_payloads: [1, 2], exclude: [{placement: pinned}],"
        " placement: {build: pinned, probe.key: pinned, probe.payload: pinned}}"
    )
    assert len(opsweep.plan()) == 1
