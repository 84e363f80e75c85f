# TPC-H Q19, the discounted revenue query, with the parameters of its validation.
from: lineitem
steps:
  - where: l_shipmode in ('AIR', 'AIR REG')
  - where: l_shipinstruct = 'DELIVER IN PERSON'
  - join: part
    on: l_partkey = p_partkey
    where: >-
      p_brand = 'Brand#12' and p_container in ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG') and p_size between 1 and 5
      or p_brand = 'Brand#23' and p_container in ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK') and p_size between 1 and 10
      or p_brand = 'Brand#34' and p_container in ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG') and p_size between 1 and 15
  - where: >-
      p_brand = 'Brand#12' and l_quantity between 1 and 11
      or p_brand = 'Brand#23' and l_quantity between 10 and 20
      or p_brand = 'Brand#34' and l_quantity between 20 and 30
select:
  - sum(l_extendedprice * (1 - l_discount)) as revenue
