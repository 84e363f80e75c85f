"""What an import leaves in its folder."""

import json

import numpy as np
import pytest


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_catalogue_says_what_the_integers_stand_for(run_import):
    assert run_import("Unit Price\n0.04\n").catalogue == {
        "format_version": 1,
        "columns": {
            "unit_price": {
                "source_file": "table.csv",
                "source_name": "Unit Price",
                "source_type": "text",
                "kind": "decimal",
                "scale": 2,
                "dtype": "<i4",
                "rows": 1,
            }
        },
    }


def test_a_second_import_adds_to_the_folder(run_import):
    run_import("a,b\n1,2\n")
    result = run_import("b,c\n0.5,1970-01-02\n")
    assert result.columns == {"a": [1], "b": [5], "c": [1]}
    kinds = {name: entry["kind"] for name, entry in result.catalogue["columns"].items()}
    assert kinds == {"a": "integer", "b": "decimal", "c": "date"}


def test_a_folder_of_the_first_release_takes_more_columns(run_import, tmp_path):
    entry = {"source_file": "old.csv", "source_name": "a", "source_type": "text"}
    entry |= {"kind": "integer", "scale": 0, "dtype": "<i4", "rows": 1}
    (tmp_path / "columns").mkdir()
    np.save(tmp_path / "columns/a.npy", np.array([7], "<i4"))
    catalogue = {"format_version": 1, "columns": {"a": entry}}
    (tmp_path / "columns/columns.json").write_text(json.dumps(catalogue))
    result = run_import("t\nbolt\n")
    assert result.values == {"a": [7], "t": ["bolt"]}
    assert result.catalogue["columns"]["a"] == entry


def test_a_dictionary_goes_with_its_column(run_import):
    run_import("a\nbolt\n")
    assert set(contents(run_import("a\n1\n").folder)) == {"a.npy", "columns.json"}


def test_an_earlier_column_that_no_longer_lines_up_is_named(run_import):
    table = "a,b\n1,\n2,5\n"
    run_import(table, "--columns", "a")
    assert "line up with these: a.npy" in run_import(table, "--columns", "b", "--nulls", "drop").err
    assert "line up with these: b.npy" in run_import(table, name="other.csv").err


def test_a_failed_import_leaves_the_folder_as_it_was(run_import):
    folder = run_import("a,b\n1,2\n").folder
    before = contents(folder)
    assert run_import("a,b\n3,0.01\n4,92233720368547759\n", "--columns", "a,b").status == 2
    assert contents(folder) == before


@pytest.mark.parametrize("catalogue", ["my notes", "[]", '{"format_version": 2, "columns": {}}'])
def test_a_foreign_or_newer_catalogue_is_not_overwritten(run_import, tmp_path, catalogue):
    (tmp_path / "columns").mkdir()
    (tmp_path / "columns/columns.json").write_text(catalogue)
    result = run_import("a\n1\n")
    assert result.status == 2
    assert contents(result.folder) == {"columns.json": catalogue.encode()}


def test_column_names_are_only_ever_text(run_import, tmp_path):
    result = run_import("../up,/root,a'); DROP TABLE t; --,..,größe\n1,2,3,4,5\n")
    expected = {"up": [1], "root": [2], "a_drop_table_t": [3], "column4": [4], "größe": [5]}
    assert result.columns == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["columns", "table.csv"]


@pytest.mark.parametrize(
    ("header", "stems"),
    [("N.id|N.id|x", ["n_id", "n_id_1", "x"]), ("a b|A_b|a_b_1", ["a_b", "a_b_2", "a_b_1"])],
)
def test_columns_of_one_name_are_told_apart(run_import, header, stems):
    expected = dict(zip(stems, [[1], [2], [3]], strict=True))
    assert run_import(f"{header}\n1|2|3\n").columns == expected


def test_numbers_keep_the_plain_name_beside_text(run_import):
    assert run_import("Region,Region #\nAsia,2\n").values == {"region": [2], "region_1": ["Asia"]}


def test_the_second_of_two_namesakes_can_be_asked_for(run_import):
    assert run_import("id,id\n1,2\n", "--columns", "id_1").columns == {"id_1": [2]}


def test_a_name_too_long_for_a_file_does_not_stop_the_rest(run_import):
    result = run_import(f"k,{'why' * 90}\n1,because\n")
    assert result.columns == {"k": [1]}
    assert "too long" in result.out


def test_a_path_is_only_ever_a_path(run_import, tmp_path):
    (tmp_path / "k=9").mkdir()
    (tmp_path / "k=9/it's a.csv").write_text("k\n2\n")
    assert run_import("k\n1\n", name="k=9/it's [a]*.csv").columns == {"k": [1]}


def test_a_missing_table_is_named(run_import, tmp_path):
    assert "absent.csv: No such file" in run_import(tmp_path / "absent.csv").refusal
