"""Several files, or a folder, are parts of one table."""

import os

import pytest

from duckdb_tables import columns_of, write_parquet


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / "parts" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "parts" / name).write_text(text)
        return tmp_path / "parts"

    return write


def test_parquet_parts_may_differ_in_order_and_type(run_import, folder):
    parts = folder({"_SUCCESS": "", ".part-0.crc": "x"})
    write_parquet("SELECT 1 AS k, 'z' AS t, 0.5 AS v", parts / "part-0.parquet")
    write_parquet("SELECT 'a' AS t, 5000000000 AS k, 0.25 AS v", parts / "part-1.parquet")
    expected = columns_of(f"FROM read_parquet('{parts}/part-*', union_by_name = true)")
    assert run_import(parts).values == expected


def test_parts_of_one_size_and_time_are_each_read(run_import, tmp_path):
    for k in range(3):
        os.utime(write_parquet(f"SELECT {k} AS k", tmp_path / f"parts/{k}.parquet"), (1, 1))
    assert run_import(tmp_path / "parts").columns == {"k": [0, 1, 2]}


def test_chunks_are_read_in_counting_order(run_import, folder):
    parts = folder({f"region.tbl.{n}": f"{n}|R|text|\n" for n in (1, 2, 10)} | {"region.tbl.3": ""})
    assert run_import(parts).columns["r_regionkey"] == [1, 2, 10]


def test_files_are_read_in_the_order_given_and_need_one_header(run_import, folder):
    parts = folder({"a": "3,4\n", "b": "k,v\n1,2\n", "c": "V;K\n6;5\n"})
    result = run_import(parts / "b", parts / "a", parts / "c")
    assert result.columns == {"k": [1, 3, 5], "v": [2, 4, 6]}


def test_the_keys_of_a_partitioned_folder_are_columns(run_import, tmp_path):
    query = "FROM (VALUES (1, 2023, 'a/b'), (2, 2024, 'it''s'), (3, NULL, 'c')) AS t(k, year, tag)"
    columns_of(f"COPY ({query}) TO '{tmp_path}/parts' (FORMAT parquet, PARTITION_BY (year, tag))")
    result = run_import(tmp_path / "parts", "--nulls", "drop")
    assert result.values == columns_of(f"{query} WHERE year IS NOT NULL")


def test_the_output_folder_is_no_part(run_import, tmp_path):
    run_import("k\n1\n")
    assert run_import(tmp_path).columns == {"k": [1]}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": "k\n1\n", "b.csv": "k\n2\nx\n"}, "row 2 of {}/b.csv: 'x'"),
        ({"a.csv": "k,v\n1,2\n", "b.csv": "k,v\n1,2\n3\n4,5\n"}, "{}/b.csv: line 3"),
        ({"a.csv": "k\n1\n", "b.csv": "k,v\n1,2\n"}, "not parts of one table"),
        ({"a.csv": "k\n1\n", "_delta_log/0.json": ""}, "Delta"),
        ({"_SUCCESS": ""}, "holds no files"),
    ],
)
def test_a_faulty_part_is_named(run_import, folder, files, cause):
    parts = folder(files)
    assert cause.format(parts) in run_import(parts).refusal
