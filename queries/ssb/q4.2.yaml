# Star Schema Benchmark Q4.2: two years of that profit, by the supplier's nation and category.
from: lineorder
steps:
  - join: customer
    on: lo_custkey = c_custkey
    where: c_region = 'AMERICA'
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_region = 'AMERICA'
  - join: date
    on: lo_orderdate = d_datekey
    where: d_year in (1997, 1998)
  - join: part
    on: lo_partkey = p_partkey
    where: p_mfgr in ('MFGR#1', 'MFGR#2')
group_by: [d_year, s_nation, p_category]
select:
  - d_year
  - s_nation
  - p_category
  - sum(lo_revenue - lo_supplycost) as profit
order_by: [d_year, s_nation, p_category]
