# Star Schema Benchmark Q3.4: the trade between two cities in one month.
from: lineorder
steps:
  - join: customer
    on: lo_custkey = c_custkey
    where: c_city in ('UNITED KI1', 'UNITED KI5')
  - join: supplier
    on: lo_suppkey = s_suppkey
    where: s_city in ('UNITED KI1', 'UNITED KI5')
  - join: date
    on: lo_orderdate = d_datekey
    where: d_yearmonth = 'Dec1997'
group_by: [c_city, s_city, d_year]
select:
  - c_city
  - s_city
  - d_year
  - sum(lo_revenue) as revenue
order_by: [d_year, revenue desc]
