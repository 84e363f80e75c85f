repetitions: 3
cache: warm
benchmarks:
  - {name: sizes, operator: scan, variant: [cpu, auto], rows: [1000, 2000]}
  - {name: keys, operator: join, variant: cpu, build_rows: 100, probe_rows: 1000}
  - {name: huge, operator: scan, variant: cpu, rows: 2^40, value_bytes: 8}
