"""The files of TPC-H and the Star Schema Benchmark need no names."""

from datetime import date
from decimal import Decimal

import pytest

ORDER = '7|12|O|100.47|1996-01-02|5-LOW|Clerk#9|0|"sleep, among |\n'
DAY = "199208{0:02}|{1} {0}, 1992|Monday|{1}|1992|199208|Aug1992|2|{0}|216|8|31|Summer|0|1|0|1|\n"


def test_a_tpch_file_is_named_by_its_table(run_import):
    assert run_import(ORDER, name="orders.tbl").values == {
        "o_orderkey": [7],
        "o_custkey": [12],
        "o_orderstatus": ["O"],
        "o_totalprice": [Decimal("100.47")],
        "o_orderdate": [date(1996, 1, 2)],
        "o_orderpriority": ["5-LOW"],
        "o_clerk": ["Clerk#9"],
        "o_shippriority": [0],
        "o_comment": ['"sleep, among '],
    }


@pytest.mark.parametrize(
    ("table", "row", "column", "value"),
    [
        ("part", "1|lace|MFGR#1|MFGR#11|MFGR#1121|gold|PROMO|7|BOX|", "p_brand1", "MFGR#1121"),
        ("part", "1|lace|Manufacturer#1|Brand#13|PROMO|7|BOX|901.00|ly|", "p_brand", "Brand#13"),
        ("supplier", "1|S#1|x,y|PERU     0|PERU|AMERICA|27-989|", "s_city", "PERU     0"),
        ("supplier", "1|S#1| x,y|17|27-918|-55.94|each|", "s_address", " x,y"),
        ("customer", "1|C#1|j5|PERU     0|PERU|AMERICA|25-989|BUILDING|", "c_region", "AMERICA"),
        (
            "lineorder",
            "1|1|7|9|8|19960102|5-LOW|0|17|21|17|4|20|7|2|19960212|TRUCK|",
            "lo_revenue",
            20,
        ),
    ],
)
def test_the_cells_tell_the_two_benchmarks_apart(run_import, table, row, column, value):
    assert run_import(f"{row}\n", name=f"{table}.tbl").values[column] == [value]


def test_a_misspelt_month_costs_the_date_table_one_column(run_import):
    table = DAY.format(1, "August") + DAY.format(2, "Augest")
    result = run_import(table, name="date.tbl")
    assert len(result.columns) == 16
    assert result.values["d_yearmonth"] == ["Aug1992", "Aug1992"]
    assert "column 'd_date', row 2: 'Augest 2, 1992' is not a date" in result.err
    dates = run_import(table, "--text", "d_date", name="date.tbl").values["d_date"]
    assert dates == ["August 1, 1992", "Augest 2, 1992"]


def test_a_tbl_file_may_have_a_header_after_all(run_import):
    assert run_import("k|v|\n1|2|\n", name="t.tbl").columns == {"k": [1], "v": [2]}
