# Written by opsweep, and again by each run into this folder.
# Data of more than 4 MiB is not copied; manifest.json has its hashes.
benchmarks:
  - name: orders-lineitem
    operator: join
    variant: radix
    build_key: ../../data/orders/o_orderkey.npy
    build_payload: ../../data/orders/o_custkey.npy
    probe_key: ../../data/lineitem/l_orderkey.npy
    probe_payload: ../../data/lineitem/l_partkey.npy
    placement: [device, pinned, unified, host]
