# Star Schema Benchmark Q1.1: what a year's small discounts cost.
from: lineorder
steps:
  - join: date
    on: lo_orderdate = d_datekey
    where: d_year = 1993
  - where: lo_discount between 1 and 3
  - where: lo_quantity < 25
select:
  - sum(lo_extendedprice * lo_discount) as revenue
