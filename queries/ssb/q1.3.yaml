# Star Schema Benchmark Q1.3: what a week's larger discounts cost.
from: lineorder
steps:
  - join: date
    on: lo_orderdate = d_datekey
    where: d_weeknuminyear = 6 and d_year = 1994
  - where: lo_quantity between 26 and 35
  - where: lo_discount between 5 and 7
select:
  - sum(lo_extendedprice * lo_discount) as revenue
