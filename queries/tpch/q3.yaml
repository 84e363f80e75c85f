# TPC-H Q3, the shipping priority query, with the parameters of its validation.
from: lineitem
steps:
  - join: orders
    on: l_orderkey = o_orderkey
    where: o_orderdate < date '1995-03-15'
    steps:
      - join: customer
        on: o_custkey = c_custkey
        where: c_mktsegment = 'BUILDING'
  - where: l_shipdate > date '1995-03-15'
group_by: [l_orderkey, o_orderdate, o_shippriority]
select:
  - l_orderkey
  - sum(l_extendedprice * (1 - l_discount)) as revenue
  - o_orderdate
  - o_shippriority
order_by: [revenue desc, o_orderdate]
limit: 10
