"""Nulls are dropped from all columns alike, or filled."""

import pytest

from duckdb_tables import columns_of, write_parquet

GAPS = """(
    FROM (VALUES (11, 0.5, 'b', DATE '2024-01-31', true), (NULL, 1.5, 'a', NULL, false),
                 (5000000000, NULL, NULL, DATE '1960-01-01', NULL),
                 (13, 2.5, 'c', DATE '1999-12-31', false))
    AS t(k, price, label, day, flag))"""


@pytest.fixture(params=["parquet", "csv"])
def gaps(request, tmp_path):
    path = tmp_path / f"gaps.{request.param}"
    columns_of(f"COPY {GAPS} TO '{path}'")
    return path


def test_dropped_rows_leave_no_trace(run_import, gaps):
    result = run_import(gaps, "--nulls", "drop")
    assert result.values == columns_of(f"FROM {GAPS} WHERE COLUMNS(*) IS NOT NULL")
    assert result.columns["label"] == [0, 1]
    entry = result.catalogue["columns"]["k"]
    assert (entry["dtype"], entry["rows"], entry["dropped_rows"]) == ("<i4", 2, 2)
    assert "dropped 2 of 4 rows" in result.err


def test_a_whole_number_fills_every_kind_of_column(run_import, gaps):
    result = run_import(gaps, "--nulls", "-1")
    assert result.values == columns_of(
        "SELECT coalesce(k, -1) AS k, coalesce(price, -1) AS price, coalesce(label, '-1') AS label,"
        f"coalesce(day, DATE '1969-12-31') AS day, coalesce(flag, true) AS flag FROM {GAPS}"
    )
    assert result.columns["flag"] == [1, 0, -1, 0]


def test_a_date_fills_dates_and_no_numbers(run_import, gaps):
    result = run_import(gaps, "--nulls", "2000-01-01")
    filled = columns_of(f"SELECT coalesce(day, DATE '2000-01-01') AS day FROM {GAPS}")
    assert result.values["day"] == filled["day"]
    assert "column 'k', row 2: the empty cell is a null, and --nulls '2000-01-01'" in result.err


def test_only_imported_columns_cost_rows(run_import):
    table, names = "11|500|3|\n|501|4|\n12||5|\n13|503||\n", ["--names", "day,item,qty"]
    assert "--nulls" in run_import(table, *names, "--columns", "day,qty").refusal
    result = run_import(table, *names, "--columns", "day,qty", "--nulls", "drop")
    assert result.columns == {"day": [11, 12], "qty": [3, 5]}


def test_a_skipped_column_costs_no_rows(run_import):
    table = "k,huge,empty\n1,,\n2,0.01,\n3,92233720368547759,\n"
    assert run_import(table, "--nulls", "drop").columns == {"k": [1, 2, 3]}


def test_rows_are_dropped_alike_in_every_chunk(run_import, tmp_path):
    query = "SELECT range AS k, nullif(range % 7, 0) AS v, NULL::INT AS never FROM range(140000)"
    result = run_import(write_parquet(query, tmp_path / "t.parquet"), "--nulls", "drop")
    assert result.columns == columns_of(f"SELECT k, v FROM ({query}) WHERE v IS NOT NULL")


def test_every_row_may_be_dropped(run_import):
    assert run_import("k,t\n1,\n,a\n", "--nulls", "drop").values == {"k": [], "t": []}


def test_among_words_only_an_empty_cell_and_backslash_n_are_null(run_import):
    table = "k\tt\n1\tNA\n2\t\\N\n3\t\n4\tNone\n5\tx\n"
    assert run_import(table, "--nulls", "?").values["t"] == ["NA", "?", "?", "None", "x"]
