# Written by opsweep, and again by each run into this folder.
repetitions: 1
benchmarks:
  - name: last-row
    operator: scan
    variant: [auto, cub]
    rows: 4_294_967_299
    value_bytes: 1
    selectivity: 2e-10
    spread: clustered
    output: [sum, bitmap, values, values_unordered, row_ids]
