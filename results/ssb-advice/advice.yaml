# What `opsweep advise` chose for each budget.
benchmarks:
  - name: 256MiB
    operator: query
    query: [ssb/q1.1, ssb/q1.2, ssb/q1.3, ssb/q2.1, ssb/q2.2, ssb/q2.3, ssb/q3.1, ssb/q3.2, ssb/q3.3, ssb/q3.4, ssb/q4.1, ssb/q4.2, ssb/q4.3]
    scale_factor: 20
    device_memory_limit: 256MiB
    placement.lineorder.lo_custkey: pinned+direct
    placement.lineorder.lo_discount: pinned+direct
    placement.lineorder.lo_extendedprice: pinned+direct
    placement.lineorder.lo_orderdate: pinned+direct
    placement.lineorder.lo_partkey: pinned+direct
    placement.lineorder.lo_quantity: pinned+direct
    placement.lineorder.lo_revenue: pinned+direct
    placement.lineorder.lo_supplycost: pinned+direct
    encoding.customer: packed
    encoding.date: packed
    encoding.lineorder.lo_custkey: packed
    encoding.lineorder.lo_discount: packed
    encoding.lineorder.lo_orderdate: packed
    encoding.lineorder.lo_partkey: packed
    encoding.lineorder.lo_quantity: packed
    encoding.lineorder.lo_suppkey: packed
    encoding.part: packed
    encoding.supplier: packed
  - name: 512MiB
    operator: query
    query: [ssb/q1.1, ssb/q1.2, ssb/q1.3, ssb/q2.1, ssb/q2.2, ssb/q2.3, ssb/q3.1, ssb/q3.2, ssb/q3.3, ssb/q3.4, ssb/q4.1, ssb/q4.2, ssb/q4.3]
    scale_factor: 20
    device_memory_limit: 512MiB
    placement.lineorder.lo_custkey: pinned+direct
    placement.lineorder.lo_discount: pinned+direct
    placement.lineorder.lo_extendedprice: pinned+direct
    placement.lineorder.lo_partkey: pinned+direct
    placement.lineorder.lo_quantity: pinned+direct
    placement.lineorder.lo_revenue: pinned+direct
    placement.lineorder.lo_supplycost: pinned+direct
    encoding.customer: packed
    encoding.date: packed
    encoding.lineorder.lo_custkey: packed
    encoding.lineorder.lo_discount: packed
    encoding.lineorder.lo_orderdate: packed
    encoding.lineorder.lo_partkey: packed
    encoding.lineorder.lo_quantity: packed
    encoding.lineorder.lo_suppkey: packed
    encoding.part: packed
    encoding.supplier: packed
  - name: 1GiB
    operator: query
    query: [ssb/q1.1, ssb/q1.2, ssb/q1.3, ssb/q2.1, ssb/q2.2, ssb/q2.3, ssb/q3.1, ssb/q3.2, ssb/q3.3, ssb/q3.4, ssb/q4.1, ssb/q4.2, ssb/q4.3]
    scale_factor: 20
    device_memory_limit: 1GiB
    placement.lineorder.lo_extendedprice: pinned+direct
    placement.lineorder.lo_orderdate: pinned+direct
    placement.lineorder.lo_revenue: pinned+direct
    placement.lineorder.lo_supplycost: pinned+direct
    encoding.customer: packed
    encoding.date: packed
    encoding.lineorder.lo_custkey: packed
    encoding.lineorder.lo_discount: packed
    encoding.lineorder.lo_orderdate: packed
    encoding.lineorder.lo_partkey: packed
    encoding.lineorder.lo_quantity: packed
    encoding.lineorder.lo_suppkey: packed
    encoding.part: packed
    encoding.supplier: packed
  - name: 2GiB
    operator: query
    query: [ssb/q1.1, ssb/q1.2, ssb/q1.3, ssb/q2.1, ssb/q2.2, ssb/q2.3, ssb/q3.1, ssb/q3.2, ssb/q3.3, ssb/q3.4, ssb/q4.1, ssb/q4.2, ssb/q4.3]
    scale_factor: 20
    device_memory_limit: 2GiB
    placement.lineorder.lo_extendedprice: pinned+direct
    encoding.customer: packed
    encoding.date: packed
    encoding.lineorder.lo_custkey: packed
    encoding.lineorder.lo_discount: packed
    encoding.lineorder.lo_orderdate: packed
    encoding.lineorder.lo_partkey: packed
    encoding.lineorder.lo_quantity: packed
    encoding.lineorder.lo_suppkey: packed
    encoding.lineorder.lo_supplycost: packed
    encoding.part: packed
    encoding.supplier: packed
  - name: 4GiB
    operator: query
    query: [ssb/q1.1, ssb/q1.2, ssb/q1.3, ssb/q2.1, ssb/q2.2, ssb/q2.3, ssb/q3.1, ssb/q3.2, ssb/q3.3, ssb/q3.4, ssb/q4.1, ssb/q4.2, ssb/q4.3]
    scale_factor: 20
    device_memory_limit: 4GiB
    encoding.customer: packed
    encoding.date: packed
    encoding.lineorder.lo_custkey: packed
    encoding.lineorder.lo_discount: packed
    encoding.lineorder.lo_orderdate: packed
    encoding.lineorder.lo_partkey: packed
    encoding.lineorder.lo_quantity: packed
    encoding.lineorder.lo_suppkey: packed
    encoding.lineorder.lo_supplycost: packed
    encoding.part: packed
    encoding.supplier: packed
