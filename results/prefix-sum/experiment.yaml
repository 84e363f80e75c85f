# Written by opsweep, and again by each run into this folder.
repetitions: 9
benchmarks:
  - name: sizes
    operator: prefix_sum
    variant: [auto, cub]
    rows: [2^16, 2^28]
    value_bytes: [4, 8]
