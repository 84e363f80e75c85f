# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: kinds
    operator: join
    kind: [inner, semi, anti, left, full]
    output: [sum, rows]
    build_rows: 2^24
    probe_rows: 2^28
    match_rate: 50%
