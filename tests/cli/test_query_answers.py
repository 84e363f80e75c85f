"""The reference, and each variant that it passes, gives DuckDB's rows."""

import json
from pathlib import Path

import pytest
from driver import Opsweep
from query_answers import answer_of, assert_answers_as_duckdb, database_of
from random_queries import random_query
from shipped_queries import SSB, TPCH

from opsweep.sql.statement import plan_of

STAR_COLUMNS = {
    "lineorder": "lo_ orderkey linenumber custkey partkey suppkey orderdate quantity extendedprice"
    " discount revenue supplycost tax ordtotalprice commitdate",
    "customer": "c_ custkey city nation region",
    "supplier": "s_ suppkey city nation region",
    "part": "p_ partkey mfgr category brand1",
    "date": "d_ datekey year yearmonthnum yearmonth weeknuminyear dayofweek",
}
# With this seed, even the queries of two cities find rows among so few suppliers.
STAR = "scale_factor: 0.05, seed: 4"


@pytest.fixture(params=["cpu", "auto"])
def variant(request):
    if request.param == "auto":
        request.getfixturevalue("gpu")
    return request.param


def run_queries(opsweep, variant, settings, shipped, sql_by_name):
    """Runs shipped plans, and the plans that opsweep chooses for SQL. Returns the SQL of each."""
    queries = dict(shipped)
    for name, sql in sql_by_name.items():
        file = f"{name.replace('/', '-')}.yaml"
        (opsweep.home / file).write_text(json.dumps(plan_of(sql), ensure_ascii=False), "utf-8")
        queries[file] = sql
    common = f"operator: query, variant: {variant}, repetitions: 1, cache: warm, {settings}"
    opsweep.write(*(f"{{name: '{name}', query: {name}, {common}}}" for name in queries))
    opsweep.start("run", "sweep.yaml").communicate()
    return queries


@pytest.fixture(scope="module")
def star(tmp_path_factory):
    """The generated tables in DuckDB. Grouping by all its columns lists a table."""
    opsweep = Opsweep(tmp_path_factory.mktemp("star"))
    listings = {}
    for table, names in STAR_COLUMNS.items():
        prefix, *columns = names.split()
        listed = ", ".join(prefix + column for column in columns)
        listings[table] = f"SELECT {listed} FROM {table} GROUP BY {listed}"
    run_queries(opsweep, "cpu", STAR, {}, listings)
    folder = opsweep.results / "answers"
    return database_of(
        {Path(row["query"]).stem: f"FROM '{folder / row['case']}.csv'" for row in opsweep.summary()}
    )


def test_the_star_schema_benchmark(opsweep, variant, star):
    queries = run_queries(opsweep, variant, STAR, SSB, SSB)
    assert min(assert_answers_as_duckdb(opsweep, star, queries)) > 0


def test_tpch(opsweep, variant, tpch):
    database, tables = tpch
    queries = run_queries(opsweep, variant, f"tables: {tables}", TPCH, TPCH)
    assert_answers_as_duckdb(opsweep, database, queries)
    assert all(answer_of(opsweep, row)[1][0][-1] for row in opsweep.summary())


def test_random_queries(opsweep, variant, snowflake):
    database, tables = snowflake
    seeds = range(150 if variant == "cpu" else 24)
    sql = {f"seed{seed}": random_query(seed) for seed in seeds}
    queries = run_queries(opsweep, variant, f"tables: {tables}", {}, sql)
    counts = assert_answers_as_duckdb(opsweep, database, queries)
    assert min(counts) == 0
    assert max(counts) > 4096


def test_an_answer_is_headed_by_the_stored_names_however_they_are_typed(opsweep, snowflake):
    database, tables = snowflake
    sql = {"loud": "SELECT F_WORD, Fact.F_Small FROM FACT GROUP BY f_word, 2 ORDER BY 1, 2"}
    queries = run_queries(opsweep, "cpu", f"tables: {tables}", {}, sql)
    assert assert_answers_as_duckdb(opsweep, database, queries) == [45]


@pytest.mark.parametrize(
    "rule",
    [
        "(SELECT count(*) FROM lineorder) = 300000 AND (SELECT count(*) FROM date) = 2557",
        "(SELECT count(*) FROM part) = 10000 AND (SELECT count(*) FROM customer) = 1500",
        """SELECT bool_and(lo_revenue = lo_extendedprice * (100 - lo_discount) // 100
            AND lo_supplycost = 6 * (lo_extendedprice // lo_quantity) // 10
            AND lo_custkey % 3 <> 0 AND (lo_orderkey - 1) % 32 < 8) FROM lineorder""",
        """SELECT bool_and(is_whole) AND count(DISTINCT lines) = 7 FROM (
            SELECT count(*) AS lines, lines = max(lo_linenumber)
                AND count(DISTINCT (lo_custkey, lo_orderdate)) = 1
                AND sum(lo_revenue * (100 + lo_tax) // 100) = max(lo_ordtotalprice) AS is_whole
            FROM lineorder WHERE lo_orderkey < 200000 GROUP BY lo_orderkey)""",
        """SELECT min(days) = 30 AND max(days) = 90 AND max(ordered) = DATE '1998-08-02' FROM (
            SELECT strptime(lo_orderdate::TEXT, '%Y%m%d')::DATE AS ordered,
                strptime(lo_commitdate::TEXT, '%Y%m%d')::DATE - ordered AS days FROM lineorder)""",
        "SELECT bool_and(p_brand1 ^@ p_category AND p_category ^@ p_mfgr) FROM part",
        """SELECT list_sort(list(DISTINCT c_nation)) = ['CHINA', 'INDIA', 'INDONESIA', 'JAPAN',
            'VIETNAM'] AND bool_and(c_city ^@ c_nation) FROM customer WHERE c_region = 'ASIA'""",
        "SELECT bool_and(dayname(strptime(d_datekey::TEXT, '%Y%m%d')) = d_dayofweek) FROM date",
    ],
)
def test_the_generated_tables_follow_the_benchmarks_rules(star, rule):
    assert star.sql(f"SELECT ({rule})").fetchall() == [(True,)]
