# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: methods
    operator: partition
    variant: [auto, direct, reorder, cub, cpu]
    rows: 2^28
  - name: fanouts
    operator: partition
    variant: [auto, cub]
    rows: 2^28
    fanout: [2, 2^10, 2^16]
