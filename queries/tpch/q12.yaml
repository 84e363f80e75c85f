# TPC-H Q12, the shipping modes and order priority query, with the parameters of its validation.
from: lineitem
steps:
  - where: l_receiptdate >= date '1994-01-01' and l_receiptdate < date '1995-01-01'
  - where: l_shipmode in ('MAIL', 'SHIP')
  - where: l_commitdate < l_receiptdate
  - where: l_shipdate < l_commitdate
  - join: orders
    on: l_orderkey = o_orderkey
group_by: [l_shipmode]
select:
  - l_shipmode
  - sum(case when o_orderpriority in ('1-URGENT', '2-HIGH') then 1 else 0 end) as high_line_count
  - sum(case when o_orderpriority not in ('1-URGENT', '2-HIGH') then 1 else 0 end) as low_line_count
order_by: [l_shipmode]
