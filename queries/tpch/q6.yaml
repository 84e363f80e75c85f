# TPC-H Q6, the forecasting revenue change query, with the parameters of its validation.
from: lineitem
steps:
  - where: l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
  - where: l_discount between 0.05 and 0.07
  - where: l_quantity < 24
select:
  - sum(l_extendedprice * l_discount) as revenue
