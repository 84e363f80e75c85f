# TPC-H Q5, the local supplier volume query, with the parameters of its validation.
from: lineitem
steps:
  - join: orders
    on: l_orderkey = o_orderkey
    where: o_orderdate >= date '1994-01-01' and o_orderdate < date '1995-01-01'
    steps:
      - join: customer
        on: o_custkey = c_custkey
        steps:
          - join: nation
            on: c_nationkey = n_nationkey
            steps:
              - join: region
                on: n_regionkey = r_regionkey
                where: r_name = 'ASIA'
  - join: supplier
    on: l_suppkey = s_suppkey
  - where: c_nationkey = s_nationkey
group_by: [n_name]
select:
  - n_name
  - sum(l_extendedprice * (1 - l_discount)) as revenue
order_by: [revenue desc]
