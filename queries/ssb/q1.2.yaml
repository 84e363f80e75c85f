# Star Schema Benchmark Q1.2: what a month's middling discounts cost.
from: lineorder
steps:
  - join: date
    on: lo_orderdate = d_datekey
    where: d_yearmonthnum = 199401
  - where: lo_quantity between 26 and 35
  - where: lo_discount between 4 and 6
select:
  - sum(lo_extendedprice * lo_discount) as revenue
