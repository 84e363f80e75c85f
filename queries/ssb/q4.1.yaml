# Star Schema Benchmark Q4.1: the profit in one region, by the customer's nation.
from: lineorder
steps:
  - join: customer
    on: lo_custkey = c_custkey
    where: c_region = 'AMERICA'
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_region = 'AMERICA'
  - join: part
    on: lo_partkey = p_partkey
    where: p_mfgr in ('MFGR#1', 'MFGR#2')
  - join: date
    on: lo_orderdate = d_datekey
group_by: [d_year, c_nation]
select:
  - d_year
  - c_nation
  - sum(lo_revenue - lo_supplycost) as profit
order_by: [d_year, c_nation]
