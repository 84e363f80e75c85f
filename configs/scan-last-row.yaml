# Row numbers past 32 bits: the only match is the last of 2^32 + 3 rows.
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
