# Star Schema Benchmark Q4.3: the same for one nation and category, by city and brand.
from: lineorder
steps:
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_nation = 'UNITED STATES'
  - join: part
    on: lo_partkey = p_partkey
    where: p_category = 'MFGR#14'
  - join: customer
    on: lo_custkey = c_custkey
    where: c_region = 'AMERICA'
  - join: date
    on: lo_orderdate = d_datekey
    where: d_year in (1997, 1998)
group_by: [d_year, s_city, p_brand1]
select:
  - d_year
  - s_city
  - p_brand1
  - sum(lo_revenue - lo_supplycost) as profit
order_by: [d_year, s_city, p_brand1]
