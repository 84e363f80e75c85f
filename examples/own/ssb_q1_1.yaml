# Races a query that is written by hand against the kernels that opsweep generates.
benchmarks:
  - name: by-hand
    operator: query
    query: ssb/q1.1
    scale_factor: 10
    variant: auto
    module: ssb_q1_1.cu
    placement.lineorder: [device, pinned+copy]
