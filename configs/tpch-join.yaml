# TPC-H orders joined with lineitem. docs/import.md says how to make the columns.
benchmarks:
  - name: orders-lineitem
    operator: join
    variant: radix
    build_key: ../data/orders/o_orderkey.npy
    build_payload: ../data/orders/o_custkey.npy
    probe_key: ../data/lineitem/l_orderkey.npy
    probe_payload: ../data/lineitem/l_partkey.npy
    placement: [device, pinned, unified, host]
