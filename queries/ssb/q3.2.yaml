# Star Schema Benchmark Q3.2: the trade between the cities of one nation.
from: lineorder
steps:
  - join: customer
    on: lo_custkey = c_custkey
    where: c_nation = 'UNITED STATES'
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_nation = 'UNITED STATES'
  - join: date
    on: lo_orderdate = d_datekey
    where: d_year between 1992 and 1997
group_by: [c_city, s_city, d_year]
select:
  - c_city
  - s_city
  - d_year
  - sum(lo_revenue) as revenue
order_by: [d_year, revenue desc]
