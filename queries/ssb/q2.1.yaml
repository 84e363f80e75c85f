# Star Schema Benchmark Q2.1: the yearly revenue of one category from one region's suppliers.
from: lineorder
steps:
  - join: part
    on: lo_partkey = p_partkey
    where: p_category = 'MFGR#12'
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_region = 'AMERICA'
  - join: date
    on: lo_orderdate = d_datekey
group_by: [d_year, p_brand1]
select:
  - sum(lo_revenue) as revenue
  - d_year
  - p_brand1
order_by: [d_year, p_brand1]
