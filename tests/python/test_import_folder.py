"""What an import leaves in its folder."""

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


def test_a_failed_import_leaves_the_folder_as_it_was(run_import):
    folder = run_import("a,b\n1,2\n").folder
    before = contents(folder)
    assert run_import("a,b\n3,0.01\n4,92233720368547759\n").status == 2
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


def test_a_path_is_only_ever_a_path(run_import, tmp_path):
    (tmp_path / "k=9").mkdir()
    (tmp_path / "k=9/it's a.csv").write_text("k\n2\n")
    assert run_import("k\n1\n", name="k=9/it's [a]*.csv").columns == {"k": [1]}


def test_a_missing_table_is_named(run_import, tmp_path):
    assert "absent.csv: No such file" in run_import(tmp_path / "absent.csv").refusal
