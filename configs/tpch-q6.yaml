# TPC-H query 6 in GPU memory, and what skipping the later columns gains over the link.
repetitions: 5
benchmarks:
  - name: device
    operator: tpch_q6
    variant: [branching, predicated]
    scale_factor: 50
  - name: link
    operator: tpch_q6
    variant: [branching, predicated, cpu]
    scale_factor: 10
    placement: [pinned+direct, pinned+copy]
