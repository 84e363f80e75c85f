"""Text files, as people really save them, give the values of the clean file."""

import bz2
import gzip
import lzma

import numpy as np
import pytest
import pyzstd

from duckdb_tables import columns_of
from opsweep.tables.text_part import SAMPLE_ROWS

CLEAN = "id,name,price,day\n1,bolt,21168.23,1996-03-13\n2,nut,0.04,1969-12-31\n"
VALUES = {"id": [1, 2], "name": [0, 1], "price": [2116823, 4], "day": [9568, -1]}

SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes that close each row": CLEAN.replace(",", "|").replace("\n", "|\n"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "a space after each comma": CLEAN.replace(",", ", ").replace("bolt", '"bolt, long"'),
    "gzip": gzip.compress(CLEAN.encode()),
    "zstd": pyzstd.compress(CLEAN.encode()),
    "a byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("13\n", "13\r\n"),
    "no last line end": CLEAN.rstrip(),
    "a header in capitals": CLEAN.replace("id,name,price,day", "ID ,Name,PRICE,Day"),
    "empty rows": "\n" + CLEAN.replace("\n2", "\n\n  \n,,,\n2") + ",,,\n\n",
    "a title": "Sales, by day\n\n" + CLEAN,
    "export details": "Exported,2024-01-31,,\n,,,\n" + CLEAN,
    "comments": "# made by a script\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "quoted text": CLEAN.replace("bolt", '"a ""long"",\nbolt"'),
    "comments between rows": CLEAN.replace("\n2", "\n# second half\n2"),
    "single quotes": CLEAN.replace("bolt", "'bolt, long'"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("21168", "21.168"),
    "thousands commas": CLEAN.replace("21168.23", '"21,168.23"'),
    "exponents": CLEAN.replace("21168.23", "2.116823e+04").replace("0.04", "4.000000E-02"),
    "whole numbers with a point": CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"),
    "day first": CLEAN.replace("1996-03-13", "13/03/1996").replace("1969-12-31", "31/12/1969"),
    "month first": CLEAN.replace("1996-03-13", "3/13/1996").replace("1969-12-31", "12/31/1969"),
    "midnights": CLEAN.replace("-13", "-13 00:00:00").replace("-31", "-31T00:00:00Z"),
}

BAD_CELLS = {
    "k,v\n1,5\n2,\n": "column 'v', row 2: the empty cell is a null",
    "k,v\n1,5\n2,NULL\n3,NULL\n": "column 'v', row 2: 'NULL' is a null",
    "k\n1\n\n3\n": "column 'k', row 2: the empty cell is a null",
    "k,v\n1,oops\n2,6\n": "column 'v', row 1: 'oops' is not a number",
    "k,v\n1,0x10\n2,6\n": "column 'v', row 1: '0x10' is not a number",
    "k,v\n1,5 kg\n2,6 kg\n": "column 'v', row 1: '5 kg' has a unit",
    "k\n1\n9223372036854775808\n": "column 'k', row 2: '9223372036854775808' does not fit",
    "k\n0.01\n-92233720368547759\n": "column 'k', row 2: '-92233720368547759' does not fit",
    "d\n2023-02-28\n2023-02-29\n": "column 'd', row 2: '2023-02-29' is not in the calendar",
    "d\n2023-02-28\n2023-02-28 24:30\n": "row 2: '2023-02-28 24:30' has a time that is not",
    "d\n31/01/24\n": "'31/01/24' has no century",
    "d\n01/02/2024\n": "--date-order",
    "d\n13/02/2024\n02/13/2024\n01/02/2024\n": "row 3: '01/02/2024' may be day first",
    "k;v\n1;1.234\n": "--decimal",
    "k\tv\n1\t1,234\n": "--decimal",
}

REFUSED = {
    "k,v\n1,2\n3,1,234\n5,6\n": "line 3, '3,1,234', does not have 2 cells",
    "Title\nk,v\n1,2\n\n3\n5,6\n": "line 5, '3', does not have 2 cells",
    "k;v\n1;2,5\n3;4,5\nend\n": "line 4, 'end', does not have 2 cells separated by ';'",
    "item,v\nbolt,1\nnut,2\nTotal,3\n": "'Total,3', holds totals",
    "1,2\n3,4\n": "--names",
    "bolt,2\nnut,4\n": "--names",
    "Sales, by day\nitem,v\nbolt,1\n": "If it is the header, pass --skip 1",
    "1 2\n3 4\n": "--names",
    "k,v\n": "no rows",
    "": "no rows",
    CLEAN.encode("utf-16"): "UTF-8",
    gzip.compress(CLEAN.encode(), mtime=0)[:-6]: "gzip file is damaged",
    pyzstd.compress(CLEAN.encode())[:-6]: "zstd file is damaged",
    bz2.compress(CLEAN.encode()): "bzip2",
    lzma.compress(CLEAN.encode()): "xz",
}


@pytest.mark.parametrize("spelling", SAVED_AS)
def test_a_table_gives_the_same_values_however_it_was_saved(run_import, spelling):
    result = run_import(SAVED_AS[spelling])
    assert result.columns == VALUES
    assert result.values["name"][1] == "nut"


@pytest.mark.parametrize(("table", "cause"), BAD_CELLS.items(), ids=BAD_CELLS.values())
def test_a_bad_cell_stops_the_import_of_a_column_that_is_asked_for(run_import, table, cause):
    last_column = table.partition("\n")[0][-1]
    assert cause in run_import(table, "--columns", last_column).refusal


def test_a_column_that_nobody_asked_for_never_stops_the_rest(run_import):
    result = run_import("k,gap,stray,name\n1,5,6,écrou\n2,,x,nut\n".encode("latin-1"))
    assert result.columns == {"k": [1, 2]}
    for cause in ("row 2: the empty cell is a null", "row 2: 'x' is not a number", "not UTF-8"):
        assert cause in result.out
        assert cause in result.err


def test_with_no_column_left_every_reason_is_given(run_import):
    refusal = run_import("a,b\n1,\nx,\n").refusal
    assert "column 'a', row 2: 'x' is not a number" in refusal
    assert "column 'b', no value" in refusal


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("a;b\n1,5;2,5\n", {"a": [15], "b": [25]}),
        ("Sales; 2024; net\na;b\n1,5;2,5\n", {"a": [15], "b": [25]}),
        ("k,tags\n1,a|b|c\n2,d|e|f\n", {"k": [1, 2], "tags": [0, 1]}),
        ("k,t\n1,a\n#2,b\n3,c\n", {"t": [0, 1, 2]}),
        ("k v\n1 234\n", {"k": [1], "v": [234]}),
        ("city\nNew York\nLos Angeles\n", {"city": [1, 0]}),
        ("seen\n1970-01-01 00:00:01\n", {"seen": [1_000_000]}),
    ],
)
def test_a_mark_inside_cells_is_not_taken_for_the_dialect(run_import, table, columns):
    assert run_import(table).columns == columns


def test_timestamps_and_booleans_are_read_as_duckdb_reads_them(run_import):
    moments = ["2024-01-31", "1969-12-31 23:59:59.5", "2024-01-31T10:30:00-05:30"]
    rows = zip(moments, ["true", "FALSE", " True"], strict=True)
    result = run_import("seen,flag\n" + "".join(f"{seen},{flag}\n" for seen, flag in rows))
    assert result.values == columns_of(
        f"SET TimeZone = 'UTC'; SELECT unnest({moments})::TIMESTAMPTZ::TIMESTAMP AS seen, "
        "unnest([true, false, true]) AS flag"
    )


def test_scale_rounds_as_duckdb_does(run_import):
    cells = ["1.005", "-1.005", "0.994999", "-0.004", "7", "1.25e-1", "92233720368547758.069"]
    result = run_import("v\n" + "\n".join(cells), "--scale", "v=2")
    assert result.values == columns_of(f"SELECT unnest({cells})::DECIMAL(38, 2) AS v")
    assert result.catalogue["columns"]["v"]["scale"] == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--scale", "price"], "COLUMN=N"),
        (["--scale", "price=19"], "up to 18"),
        (["--scale", "name=2"], "column 'name', row 1: 'bolt' is not a number"),
        (["--scale", "price=2", "--text", "PRICE"], "both --text and --scale"),
        (["--text", "nmae"], "did you mean 'name'"),
    ],
)
def test_options_that_do_not_suit_the_table_are_refused(run_import, options, cause):
    assert cause in run_import(CLEAN, *options).refusal


def test_a_wide_table_keeps_its_columns_apart(run_import):
    columns = {f"c{number}": [number, -number] for number in range(130)}
    rows = [columns, *zip(*columns.values(), strict=True)]
    assert run_import("".join(",".join(map(str, row)) + "\n" for row in rows)).columns == columns


@pytest.mark.parametrize(("table", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_bad_or_ambiguous_input_is_refused_with_its_cause(run_import, table, cause):
    assert cause in run_import(table).refusal


@pytest.mark.parametrize(
    ("table", "options", "values"),
    [
        ("v\n01/02/1970\n", ["--date-order", "dmy"], [31]),
        ("v\n01/02/1970\n", ["--date-order", "MDY"], [1]),
        ("t;v\na;1.234\n", ["--decimal", "comma"], [1234]),
        ("t;v\na;1,234\nb;2\n", ["--decimal", "comma"], [1234, 2000]),
        ("t;v\na;1,234\nb;2\n", ["--decimal", "point"], [1234, 2]),
        ("v\n1,5\n2,5\n", ["--separator", "semicolon"], [15, 25]),
        ("2024\n7\n", ["--skip", "1", "--names", "v"], [7]),
        ("v\n7\n", ["--names", "v"], [7]),
        ("# from\tto\n1\t2\n", ["--names", "u,v", "--columns", "v"], [2]),
        ("u,v\n,7\n1,8\n", ["--columns", "v"], [7, 8]),
        ("u,v\n", ["--columns", "v"], []),
    ],
)
def test_options_settle_what_the_file_leaves_open(run_import, table, options, values):
    assert run_import(table, *options).columns["v"] == values


def test_one_column_settles_the_spelling_of_another(run_import):
    table = "a;b;c;d\n0,5;1.234;13/01/1970;01/02/1970\n"
    assert run_import(table).columns == {"a": [5], "b": [1234], "c": [12], "d": [31]}


def test_columns_are_four_bytes_wide_exactly_when_every_value_fits(run_import):
    table = f"fits,high,low,ends\n{-(2**31)},0,{-(2**31) - 1},{-(2**63)}\n"
    result = run_import(f"{table}{2**31 - 1},{2**31},0,{2**63 - 1}\n")
    types = {path.stem: np.load(path).dtype.str for path in result.folder.glob("*.npy")}
    assert types == {"fits": "<i4", "high": "<i8", "low": "<i8", "ends": "<i8"}
    assert result.columns["ends"] == [-(2**63), 2**63 - 1]


def test_decimals_keep_digits_that_a_float_would_lose(run_import):
    table = "v\n90071992547409.93\n1.5\n-2\n"
    assert run_import(table).columns == {"v": [9007199254740993, 150, -200]}


def test_the_last_row_of_a_long_table_can_widen_the_scale(run_import):
    rows = 140_000
    table = "k,v\n" + "".join(f"{k},{k}\n" for k in range(rows)) + f"{rows},0.00001\n"
    values = [k * 100_000 for k in range(rows)]
    assert run_import(table).columns == {"k": list(range(rows + 1)), "v": [*values, 1]}


@pytest.mark.parametrize("rows", [SAMPLE_ROWS, 140_000])
def test_a_stray_cell_far_down_is_named_with_its_row(run_import, rows):
    refusal = run_import("k,v\n" + "1,2\n" * rows + "1,x\n", "--columns", "v").refusal
    assert f"column 'v', row {rows + 1}: 'x'" in refusal


def test_a_misspelt_column_gets_the_nearest_name(run_import):
    assert "did you mean 'price'" in run_import(CLEAN, "--columns", "prize").refusal


def test_a_name_that_the_user_typed_keeps_its_case(run_import):
    assert run_import(CLEAN, "--columns", "ID").columns == {"ID": [1, 2]}


def test_names_must_be_as_many_as_the_columns(run_import):
    assert "gives 1 names, but the rows have 2" in run_import("1,2\n", "--names", "a").refusal


def test_serial_dates_stay_integers_with_a_warning(run_import):
    result = run_import("ship_date\n35137\n")
    assert result.columns == {"ship_date": [35137]}
    assert "serial dates" in result.err


def test_decimal_commas_between_spaces_are_no_separators(run_import):
    assert run_import("x y z\n1 2,5 3\n4 5,5 6\n").columns == {
        "x": [1, 4],
        "y": [25, 55],
        "z": [3, 6],
    }


def test_a_lone_column_of_text_says_which_line_it_took_for_the_header(run_import):
    assert "took 'My report' for the header" in run_import("My report\ncity\nOslo\n").err
