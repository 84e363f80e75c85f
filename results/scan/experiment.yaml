# Written by opsweep, and again by each run into this folder.
repetitions: 9
benchmarks:
  - name: widths
    operator: scan
    variant: [auto, cub]
    rows: 2^28
    value_bytes: [1, 2, 4, 8]
    selectivity: 1%
    output: [sum, bitmap]
  - name: selections
    operator: scan
    variant: [auto, cub]
    rows: 2^28
    selectivity: [1%, 10%, 50%, 90%]
    output: [values, values_unordered]
    exclude: [{variant: cub, output: values_unordered}]
  - name: branching
    operator: scan
    variant: [predicated, branching, cub]
    rows: 2^28
    selectivity: 1%
    spread: [random, clustered]
    output: row_ids
  - name: small
    operator: scan
    variant: [auto, cub]
    rows: 2^16
    output: [sum, bitmap, values, values_unordered, row_ids]
    repetitions: 21
