"""Text files, as people really save them, give the values of the clean file."""

import gzip

import numpy as np
import pytest

from opsweep.tables.source import SAMPLE_ROWS

CLEAN = "id,name,price,day\n1,bolt,21168.23,1996-03-13\n2,nut,0.04,1969-12-31\n"
VALUES = {"id": [1, 2], "price": [2116823, 4], "day": [9568, -1]}
ORDER = '1|36901|O|173665.47|1996-01-02|5-LOW|Clerk#000000951|0|"sleep, among |\n'

SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "pipes that close each row": CLEAN.replace(",", "|").replace("\n", "|\n"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "a space after each comma": CLEAN.replace(",", ", ").replace("bolt", '"bolt, long"'),
    "gzip": gzip.compress(CLEAN.encode()),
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
    "Latin-1 text": CLEAN.replace("nut", "écrou").encode("latin-1"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("21168", "21.168"),
    "thousands commas": CLEAN.replace("21168.23", '"21,168.23"'),
    "exponents": CLEAN.replace("21168.23", "2.116823e+04").replace("0.04", "4.000000E-02"),
    "whole numbers with a point": CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"),
    "day first": CLEAN.replace("1996-03-13", "13/03/1996").replace("1969-12-31", "31/12/1969"),
    "month first": CLEAN.replace("1996-03-13", "3/13/1996").replace("1969-12-31", "12/31/1969"),
    "midnights": CLEAN.replace("-13", "-13 00:00:00").replace("-31", "-31T00:00:00Z"),
}

REFUSED = {
    "k,v\n1,5\n2,\n": "column 'v', row 2: the empty cell is a null",
    "k,v\n1,5\n2,NULL\n3,NULL\n": "column 'v', row 2: 'NULL' is a null",
    "k\n1\n\n3\n": "column 'k', row 2: the empty cell is a null",
    "k,v\n1,oops\n2,6\n": "column 'v', row 1: 'oops' is not a number",
    "k,v\n1,0x10\n2,6\n": "column 'v', row 1: '0x10' is not a number",
    "k,v\n1,5 kg\n2,6 kg\n": "column 'v', row 1: '5 kg' has a unit",
    "k\n1\n9223372036854775808\n": "column 'k', row 2: '9223372036854775808' does not fit",
    "k\n0.01\n-92233720368547759\n": "column 'k', row 2: '-92233720368547759' does not fit",
    "d\n2023-02-28\n2023-02-29\n": "column 'd', row 2: '2023-02-29' is not in the calendar",
    "d\n2023-02-28\n2023-02-28 10:30\n": "row 2: '2023-02-28 10:30' is not a date",
    "d\n31/01/24\n": "'31/01/24' has no century",
    "d\n01/02/2024\n": "--date-order",
    "d\n13/02/2024\n02/13/2024\n01/02/2024\n": "row 3: '01/02/2024' may be day first",
    "k;v\n1;1.234\n": "--decimal",
    "k\tv\n1\t1,234\n": "--decimal",
    "k,v\n1,2\n3,1,234\n5,6\n": "line 3, '3,1,234', does not have 2 cells",
    "Title\nk,v\n1,2\n\n3\n5,6\n": "line 5, '3', does not have 2 cells",
    'k,t\n1,a\n2,"b\n3,c\n': "quote",
    "item,v\nbolt,1\nnut,2\nTotal,3\n": "'Total,3', holds totals",
    "1,2\n3,4\n": "--names",
    "bolt,2\nnut,4\n": "--names",
    "a b,A_b\n1,2\n": "would both be a_b.npy",
    "t\nbolt\n": "no column holds numbers or dates",
    "k,v\n": "no rows",
    "": "no rows",
    CLEAN.encode("utf-16"): "UTF-8",
    gzip.compress(CLEAN.encode(), mtime=0)[:-6]: "gzip file is damaged",
}


@pytest.mark.parametrize("spelling", SAVED_AS)
def test_a_table_gives_the_same_values_however_it_was_saved(run_import, spelling):
    assert run_import(SAVED_AS[spelling]).columns == VALUES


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
    assert run_import(table, *options).columns == {"v": values}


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
    rows = 300_000
    table = "k,v\n" + "".join(f"{k},{k}\n" for k in range(rows)) + f"{rows},0.00001\n"
    values = [k * 100_000 for k in range(rows)]
    assert run_import(table).columns == {"k": list(range(rows + 1)), "v": [*values, 1]}


@pytest.mark.parametrize("rows", [SAMPLE_ROWS, 300_000])
def test_a_stray_cell_far_down_is_named_with_its_row(run_import, rows):
    refusal = run_import("k,v\n" + "1,2\n" * rows + "1,x\n").refusal
    assert f"column 'v', row {rows + 1}: 'x'" in refusal


def test_text_that_only_contains_digits_is_skipped_and_said_to_be(run_import):
    result = run_import("k,phone,ip,at\n1,25-989-741-2988,10.0.0.1,2024-01-31 10:30:00\n")
    assert result.columns == {"k": [1]}
    assert result.out.count("skipped: text") == 3


def test_a_text_column_that_is_asked_for_is_an_error(run_import):
    assert "column 'name', row 1: 'bolt'" in run_import(CLEAN, "--columns", "name").refusal


def test_a_misspelt_column_gets_the_nearest_name(run_import):
    assert "did you mean 'price'" in run_import(CLEAN, "--columns", "prize").refusal


def test_a_name_that_the_user_typed_keeps_its_case(run_import):
    assert run_import(CLEAN, "--columns", "ID").columns == {"ID": [1, 2]}


def test_names_must_be_as_many_as_the_columns(run_import):
    assert "gives 1 names, but the rows have 2" in run_import("1,2\n", "--names", "a").refusal


def test_a_tpch_file_is_named_by_its_table(run_import):
    assert run_import(ORDER * 2, name="orders.tbl").columns == {
        "o_orderkey": [1, 1],
        "o_custkey": [36901, 36901],
        "o_totalprice": [17366547, 17366547],
        "o_orderdate": [9497, 9497],
        "o_shippriority": [0, 0],
    }


def test_a_tbl_file_may_have_a_header_after_all(run_import):
    assert run_import("k|v|\n1|2|\n", name="t.tbl").columns == {"k": [1], "v": [2]}


def test_a_star_schema_file_does_not_get_tpch_names(run_import):
    part = "1|lace spring|MFGR#1|MFGR#11|MFGR#1121|goldenrod|PROMO COPPER|7|JUMBO PKG|\n"
    assert "--names" in run_import(part, name="part.tbl").refusal


def test_serial_dates_stay_integers_with_a_warning(run_import):
    result = run_import("ship_date\n35137\n")
    assert result.columns == {"ship_date": [35137]}
    assert "serial dates" in result.err
