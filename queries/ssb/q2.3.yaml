# Star Schema Benchmark Q2.3: the yearly revenue of one brand from one region's suppliers.
from: lineorder
steps:
  - join: part
    on: lo_partkey = p_partkey
    where: p_brand1 = 'MFGR#2239'
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_region = 'EUROPE'
  - join: date
    on: lo_orderdate = d_datekey
group_by: [d_year, p_brand1]
select:
  - sum(lo_revenue) as revenue
  - d_year
  - p_brand1
order_by: [d_year, p_brand1]
