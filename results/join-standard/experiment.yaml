# Written by opsweep, and again by each run into this folder.
benchmarks:
  - name: sum
    operator: join
    variant: [auto, linear_probing, radix, sort_merge]
    key_bytes: [4, 8]
    build_rows: [2^12, 2^19, 2^20, 2^24, 128M, 2^27]
    probe_rows: [2^28, 2^28, 2^28, 2^28, 128M, 2^27]
    together: [[build_rows, probe_rows]]
  - name: rows
    operator: join
    output: rows
    key_bytes: [4, 8]
    build_rows: [2^24, 2^27]
    probe_rows: [2^28, 2^27]
    together: [[build_rows, probe_rows]]
