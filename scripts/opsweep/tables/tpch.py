"""Column names for TPC-H's `.tbl` files, which have no header."""

from pathlib import Path

_TABLES = {
    "customer": ("c", "custkey name address nationkey phone acctbal mktsegment comment"),
    "lineitem": (
        "l",
        "orderkey partkey suppkey linenumber quantity extendedprice discount tax returnflag "
        "linestatus shipdate commitdate receiptdate shipinstruct shipmode comment",
    ),
    "nation": ("n", "nationkey name regionkey comment"),
    "orders": (
        "o",
        "orderkey custkey orderstatus totalprice orderdate orderpriority clerk shippriority "
        "comment",
    ),
    "part": ("p", "partkey name mfgr brand type size container retailprice comment"),
    "partsupp": ("ps", "partkey suppkey availqty supplycost comment"),
    "region": ("r", "regionkey name comment"),
    "supplier": ("s", "suppkey name address nationkey phone acctbal comment"),
}


def tpch_names(path: Path, first_row: list[str]) -> list[str] | None:
    """The names for a file that is called, and shaped, like a TPC-H table."""
    prefix, columns = _TABLES.get(path.name.lower().partition(".")[0], ("", ""))
    names = [f"{prefix}_{column}" for column in columns.split()]
    if len(names) != len(first_row):
        return None
    # The Star Schema Benchmark has tables of the same name and width, with text in these columns.
    for name, cell in zip(names, first_row, strict=True):
        if name.endswith(("size", "acctbal")) and cell[:1].isalpha():
            return None
    return names
