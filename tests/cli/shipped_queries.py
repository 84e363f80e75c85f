"""The shipped queries in SQL, as their benchmarks define them."""

_DATED = "lineorder, date WHERE lo_orderdate = d_datekey"
_Q1 = f"SELECT sum(lo_extendedprice * lo_discount) AS revenue FROM {_DATED} AND "
_Q2 = f"""
    SELECT sum(lo_revenue) AS revenue, d_year, p_brand1 FROM part, supplier, {_DATED}
    AND lo_partkey = p_partkey AND lo_suppkey = s_suppkey AND {{}} AND s_region = '{{}}'
    GROUP BY d_year, p_brand1 ORDER BY d_year, p_brand1"""
_Q3 = f"""
    SELECT c_{{0}}, s_{{0}}, d_year, sum(lo_revenue) AS revenue FROM customer, supplier, {_DATED}
    AND lo_custkey = c_custkey AND lo_suppkey = s_suppkey AND c_{{1}} AND s_{{1}} AND {{2}}
    GROUP BY c_{{0}}, s_{{0}}, d_year ORDER BY d_year ASC, revenue DESC"""
_Q4 = f"""
    SELECT d_year, {{0}}, sum(lo_revenue - lo_supplycost) AS profit
    FROM customer, supplier, part, {_DATED} AND lo_custkey = c_custkey AND lo_suppkey = s_suppkey
    AND lo_partkey = p_partkey AND c_region = 'AMERICA' AND {{1}}
    GROUP BY d_year, {{0}} ORDER BY d_year, {{0}}"""
_SIX_YEARS = "d_year >= 1992 AND d_year <= 1997"
_TWO_YEARS = "(d_year = 1997 OR d_year = 1998)"
_TWO_CITIES = "city IN ('UNITED KI1', 'UNITED KI5')"
_TWO_MAKERS = "s_region = 'AMERICA' AND (p_mfgr = 'MFGR#1' OR p_mfgr = 'MFGR#2')"

SSB = {
    "ssb/q1.1": _Q1 + "d_year = 1993 AND lo_discount BETWEEN 1 AND 3 AND lo_quantity < 25",
    "ssb/q1.2": _Q1
    + "d_yearmonthnum = 199401 AND lo_discount BETWEEN 4 AND 6 AND lo_quantity BETWEEN 26 AND 35",
    "ssb/q1.3": _Q1
    + """d_weeknuminyear = 6 AND d_year = 1994
    AND lo_discount BETWEEN 5 AND 7 AND lo_quantity BETWEEN 26 AND 35""",
    "ssb/q2.1": _Q2.format("p_category = 'MFGR#12'", "AMERICA"),
    "ssb/q2.2": _Q2.format("p_brand1 BETWEEN 'MFGR#2221' AND 'MFGR#2228'", "ASIA"),
    "ssb/q2.3": _Q2.format("p_brand1 = 'MFGR#2239'", "EUROPE"),
    "ssb/q3.1": _Q3.format("nation", "region = 'ASIA'", _SIX_YEARS),
    "ssb/q3.2": _Q3.format("city", "nation = 'UNITED STATES'", _SIX_YEARS),
    "ssb/q3.3": _Q3.format("city", _TWO_CITIES, _SIX_YEARS),
    "ssb/q3.4": _Q3.format("city", _TWO_CITIES, "d_yearmonth = 'Dec1997'"),
    "ssb/q4.1": _Q4.format("c_nation", _TWO_MAKERS),
    "ssb/q4.2": _Q4.format("s_nation, p_category", f"{_TWO_MAKERS} AND {_TWO_YEARS}"),
    "ssb/q4.3": _Q4.format(
        "s_city, p_brand1",
        f"s_nation = 'UNITED STATES' AND p_category = 'MFGR#14' AND {_TWO_YEARS}",
    ),
}

_VOLUME = "l_extendedprice * (1 - l_discount)"
_IN_1994 = "{0} >= DATE '1994-01-01' AND {0} < DATE '1994-01-01' + INTERVAL '1' YEAR"
_Q19_BRANCH = """(
    p_partkey = l_partkey AND p_brand = 'Brand#{0}'
    AND p_container IN ('{1} {2}', '{1} BOX', '{1} PACK', '{1} PKG')
    AND l_quantity >= {3} AND l_quantity <= {3} + 10 AND p_size BETWEEN 1 AND {4}
    AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON')"""

TPCH = {
    "tpch/q1": f"""
        SELECT l_returnflag, l_linestatus, sum(l_quantity) AS sum_qty,
            sum(l_extendedprice) AS sum_base_price, sum({_VOLUME}) AS sum_disc_price,
            sum({_VOLUME} * (1 + l_tax)) AS sum_charge, avg(l_quantity) AS avg_qty,
            avg(l_extendedprice) AS avg_price, avg(l_discount) AS avg_disc, count(*) AS count_order
        FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
        GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""",
    "tpch/q3": f"""
        SELECT l_orderkey, sum({_VOLUME}) AS revenue, o_orderdate, o_shippriority
        FROM customer, orders, lineitem
        WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
            AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
        GROUP BY l_orderkey, o_orderdate, o_shippriority
        ORDER BY revenue DESC, o_orderdate LIMIT 10""",
    "tpch/q5": f"""
        SELECT n_name, sum({_VOLUME}) AS revenue
        FROM customer, orders, lineitem, supplier, nation, region
        WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
            AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey
            AND n_regionkey = r_regionkey AND r_name = 'ASIA' AND {_IN_1994.format("o_orderdate")}
        GROUP BY n_name ORDER BY revenue DESC""",
    "tpch/q6": f"""
        SELECT sum(l_extendedprice * l_discount) AS revenue FROM lineitem
        WHERE {_IN_1994.format("l_shipdate")}
            AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24""",
    "tpch/q12": f"""
        SELECT l_shipmode,
            sum(CASE WHEN o_orderpriority = '1-URGENT' OR o_orderpriority = '2-HIGH'
                THEN 1 ELSE 0 END) AS high_line_count,
            sum(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH'
                THEN 1 ELSE 0 END) AS low_line_count
        FROM orders, lineitem
        WHERE o_orderkey = l_orderkey AND l_shipmode IN ('MAIL', 'SHIP')
            AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
            AND {_IN_1994.format("l_receiptdate")}
        GROUP BY l_shipmode ORDER BY l_shipmode""",
    "tpch/q14": f"""
        SELECT 100.00 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN {_VOLUME} ELSE 0 END)
            / sum({_VOLUME}) AS promo_revenue
        FROM lineitem, part WHERE l_partkey = p_partkey AND l_shipdate >= DATE '1995-09-01'
            AND l_shipdate < DATE '1995-09-01' + INTERVAL '1' MONTH""",
    "tpch/q19": f"""
        SELECT sum({_VOLUME}) AS revenue FROM lineitem, part
        WHERE {_Q19_BRANCH.format(12, "SM", "CASE", 1, 5)}
            OR {_Q19_BRANCH.format(23, "MED", "BAG", 10, 10)}
            OR {_Q19_BRANCH.format(34, "LG", "CASE", 20, 15)}""",
}
