"""Column names for the files of TPC-H and the Star Schema Benchmark, which have no header."""

from pathlib import Path

_TPCH = {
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
_SSB = {
    "customer": ("c", "custkey name address city nation region phone mktsegment"),
    "date": (
        "d",
        "datekey date dayofweek month year yearmonthnum yearmonth daynuminweek daynuminmonth "
        "daynuminyear monthnuminyear weeknuminyear sellingseason lastdayinweekfl "
        "lastdayinmonthfl holidayfl weekdayfl",
    ),
    "lineorder": (
        "lo",
        "orderkey linenumber custkey partkey suppkey orderdate orderpriority shippriority "
        "quantity extendedprice ordtotalprice discount revenue supplycost tax commitdate shipmode",
    ),
    "part": ("p", "partkey name mfgr category brand1 color type size container"),
    "supplier": ("s", "suppkey name address city nation region phone"),
}
_BENCHMARKS = {"TPC-H": _TPCH, "the Star Schema Benchmark": _SSB}


def benchmark_names(path: Path, first_row: list[str]) -> tuple[str, list[str]] | None:
    """The benchmark and the names, for a file that is called and shaped like one of its tables."""
    for benchmark, tables in _BENCHMARKS.items():
        prefix, columns = tables.get(path.name.lower().partition(".")[0], ("", ""))
        names = [f"{prefix}_{column}" for column in columns.split()]
        # Three tables have one name and width in both. SSB has text where TPC-H has these numbers.
        if len(names) == len(first_row) and not any(
            name.endswith(("size", "acctbal")) and cell[:1].isalpha()
            for name, cell in zip(names, first_row, strict=True)
        ):
            return benchmark, names
    return None
