"""Text becomes codes into a sorted dictionary."""

import json

import pytest

from duckdb_tables import columns_of, write_parquet


def test_codes_are_ranks_in_the_order_of_utf8_bytes(run_import, tmp_path):
    words = ["b", "B", "é", "\U0001f600", "\ufffd", "a ", "a", "NA", "10.0.0.1", "it's", "b"]
    result = run_import("t\n" + "\n".join(words))
    table = f"read_csv('{tmp_path}/table.csv', header = true, quote = '')"
    dictionary = columns_of(f"SELECT DISTINCT t FROM {table} ORDER BY t")["t"]
    assert result.columns == {"t": [dictionary.index(word) for word in words]}
    assert json.loads((result.folder / "t.dictionary.json").read_bytes()) == dictionary
    entry = result.catalogue["columns"]["t"]
    assert (entry["kind"], entry["scale"], entry["dictionary"]) == ("text", 0, "t.dictionary.json")


def test_codes_take_the_narrowest_width_up_to_the_limit(run_import, tmp_path):
    widths = {128: "|i1", 129: "<i2", 32_768: "<i2", 32_769: "<i4", 65_536: "<i4"}
    columns = ", ".join(f"'w' || range % {n} AS t{n}" for n in widths)
    query = f"SELECT {columns} FROM range(65536)"
    result = run_import(write_parquet(query, tmp_path / "t.parquet"))
    assert [entry["dtype"] for entry in result.catalogue["columns"].values()] == [*widths.values()]
    assert result.values == columns_of(query)


def test_only_the_text_option_lifts_the_limit(run_import, tmp_path):
    query = "SELECT range AS k, 'w' || range AS t FROM range(65537)"
    table = write_parquet(query, tmp_path / "t.parquet")
    result = run_import(table)
    assert result.columns == {"k": list(range(65_537))}
    assert "'t', more than 65,536 distinct values; --text" in result.err
    assert run_import(table, "--text", "t").values == columns_of(query)


@pytest.mark.parametrize("options", [["--text", "zip"], ["--columns", "k", "--text", "zip"]])
def test_digits_can_be_kept_as_text(run_import, options):
    assert run_import("k,zip\n1,007\n2,7\n", *options).values == {"k": [1, 2], "zip": ["007", "7"]}


def test_a_text_column_can_be_asked_for(run_import):
    assert run_import("k,t\n1,bolt\n", "--columns", "t").values == {"t": ["bolt"]}
