"""Columns as users have them: unsigned, after a header, or imported with their units."""

import json
import os
import shutil

import duckdb
import numpy as np
import pytest
from driver import Opsweep

SALES = """\
day,seen,discount,quantity,city
1993-12-31,1993-12-31 23:59:59.5,0.04,22.50,Oslo
1994-01-01,1994-01-01 00:00:00,0.05,23.00,Lima
1994-06-30,1994-06-30 12:30:00,0.07,23.01,Oslo
1995-01-01,1995-01-01 08:00:00,-0.08,24.00,Rome
"""
ONCE = "variant: cpu, repetitions: 1"


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    importer = Opsweep(tmp_path_factory.mktemp("imported"), env=dict(os.environ))
    (importer.home / "sales.csv").write_text(SALES)
    importer("import", "sales.csv", "-o", "sales")
    return importer.home


@pytest.fixture
def sales(opsweep, imported):
    shutil.copytree(imported, opsweep.home, dirs_exist_ok=True)
    return opsweep


def scan(column, low, high):
    return f"{{operator: scan, {ONCE}, column: sales/{column}.npy, low: {low}, high: {high}}}"


def test_bounds_in_a_columns_units_match_the_rows_that_duckdb_finds(sales):
    bounds = [
        ("day", "1994-01-01", "1994-12-31"),
        ("day", "1993/12/31 00:00:01", "1995-1-1 23:00:00"),
        ("seen", "1993-12-31T23:59:59.6", "1994-06-30 12:30:00"),
        ("seen", "1993-12-31 23:59:59.5", "1995-01-01"),
        ("discount", "0.05", "0.07"),
        ("discount", "0.041", "0.069"),
        ("discount", "-0.079", "4e-2"),
        ("discount", "-0.081", "-0.071"),
        ("quantity", "0", "23.0"),
        ("quantity", "23.001", "24.000"),
    ]
    sales.write(*(scan(*each) for each in bounds))
    assert "warning" not in sales.run().stderr
    table = duckdb.read_csv(sales.home / "sales.csv")
    expected = []
    for column, low, high in bounds:
        cast = "TIMESTAMP" if column in ("day", "seen") else "DECIMAL(9, 4)"
        rows = table.filter(f"{column}::{cast} BETWEEN '{low}'::{cast} AND '{high}'::{cast}")
        expected.append(str(len(rows)))
    assert [row["answer.matches"] for row in sales.summary()] == expected


def test_a_whole_number_stays_the_stored_value_with_one_warning(sales):
    sales.write(scan("quantity", 0, "[23, 2300, 2.4k]"))
    warnings = sales.run().stderr
    assert warnings.count("100 times") == 1
    assert "`high`" in warnings
    assert [row["answer.matches"] for row in sales.summary()] == ["0", "2", "4"]


def test_decimal_bounds_can_be_swept_and_show_as_stored(sales):
    sales.write(scan("discount", "5%", "[{from: 0.05, to: 0.07, step: 0.01}, 7]"))
    assert [(case["low"], case["high"]) for case in sales.plan()] == [(5, 5), (5, 6), (5, 7)]


@pytest.mark.parametrize(
    ("column", "bound", "cause"),
    [
        ("discount", "1994-01-01", "says that it holds dates"),
        ("day", "0.5", "holds dates"),
        ("day", "31/01/1994", "year first"),
        ("day", "1994-02-30", "no such day"),
        ("day", "1994-02-03 25:00", "a time after its date"),
        ("city", "0.5", "decimal places"),
        ("discount", "1" + "0" * 18 + ".0", "64-bit"),
        ("discount", "cheap", "not a number"),
    ],
)
def test_a_bound_that_does_not_suit_its_column_is_refused(sales, column, bound, cause):
    sales.write(scan(column, 0, bound))
    message = sales("plan", "sweep.yaml", status=2).stderr
    assert f"`high: {bound}`" in message
    assert cause in message


def test_a_results_folder_keeps_the_units_of_its_columns(sales):
    sales.write(scan("discount", "0.05", "0.07"))
    sales.run()
    shutil.rmtree(sales.home / "sales")
    again = json.loads(sales("plan", sales.results / "experiment.yaml", "--json").stdout)
    assert [case["case"] for case in again] == [row["case"] for row in sales.summary()]


@pytest.mark.parametrize(
    ("build", "probe", "warns"),
    [("day", "day", False), ("city", "city", True), ("day", "quantity", True)],
)
def test_a_join_warns_of_keys_in_different_units(sales, build, probe, warns):
    shutil.copytree(sales.home / "sales", sales.home / "other")
    sales.write(f"{{operator: join, build_key: sales/{build}.npy, probe_key: other/{probe}.npy}}")
    assert ("stored integers" in sales("plan", "sweep.yaml").stderr) == warns


@pytest.mark.parametrize(("item", "header"), [("u64", 8), ("u32", 8), ("i32", 4)])
def test_a_count_before_the_keys_is_skipped_or_warned_of(opsweep, item, header):
    keys = np.array([7, 9, 7, 8, 9], f"<{item[0]}{int(item[1:]) // 8}")
    (opsweep.home / "keys").write_bytes(len(keys).to_bytes(header, "little") + keys.tobytes())
    group = f"{{operator: group_by, {ONCE}, key: {{file: keys, type: {item}%s}}}}"
    opsweep.write(group % "")
    assert f"`skip_bytes: {header}`" in opsweep("plan", "sweep.yaml").stderr
    opsweep.write(group % f", skip_bytes: {header}")
    assert "warning" not in opsweep.run().stderr
    assert [(row["rows"], row["answer.groups"]) for row in opsweep.summary()] == [("5", "3")]
