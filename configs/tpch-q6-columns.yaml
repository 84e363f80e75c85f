# TPC-H query 6 with each of its four columns placed by itself: which are worth keeping on the GPU?
repetitions: 5
benchmarks:
  - name: each column
    operator: tpch_q6
    scale_factor: 10
    placement:
      input.l_shipdate: [device, pinned+direct, pinned+copy]
      input.l_discount: [device, pinned+direct]
      input.l_quantity: [device, pinned+direct]
      input.l_extendedprice: [device, pinned+direct]
  - name: all copied
    operator: tpch_q6
    scale_factor: 10
    placement: pinned+copy
