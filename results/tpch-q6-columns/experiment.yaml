# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: each column
    operator: tpch_q6
    scale_factor: 10
    placement.input.l_shipdate: [device, pinned+direct, pinned+copy]
    placement.input.l_discount: [device, pinned+direct]
    placement.input.l_quantity: [device, pinned+direct]
    placement.input.l_extendedprice: [device, pinned+direct]
  - name: all copied
    operator: tpch_q6
    scale_factor: 10
    placement: pinned+copy
