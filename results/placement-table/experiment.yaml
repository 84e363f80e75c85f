# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: table
    operator: join
    variant: linear_probing
    build_rows: 2^22
    probe_rows: 2^24
    placement.table: [device, hybrid, pinned, unified]
    device_share: [0.5, 0.9]
  - name: output
    operator: join
    output: rows
    build_rows: 2^22
    probe_rows: 2^24
    placement.output: [device, pinned, unified]
