# Star Schema Benchmark Q3.1: the trade between the nations of one region.
from: lineorder
steps:
  - join: customer
    on: lo_custkey = c_custkey
    where: c_region = 'ASIA'
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_region = 'ASIA'
  - join: date
    on: lo_orderdate = d_datekey
    where: d_year between 1992 and 1997
group_by: [c_nation, s_nation, d_year]
select:
  - c_nation
  - s_nation
  - d_year
  - sum(lo_revenue) as revenue
order_by: [d_year, revenue desc]
