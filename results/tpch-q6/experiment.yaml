# Written by opsweep, and again by each run into this folder.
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
