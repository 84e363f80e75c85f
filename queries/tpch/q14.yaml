# TPC-H Q14, the promotion effect query, with the parameters of its validation.
from: lineitem
steps:
  - where: l_shipdate >= date '1995-09-01' and l_shipdate < date '1995-10-01'
  - join: part
    on: l_partkey = p_partkey
select:
  - 100.00 * sum(case when p_type like 'PROMO%' then l_extendedprice * (1 - l_discount) else 0 end)
    / sum(l_extendedprice * (1 - l_discount)) as promo_revenue
