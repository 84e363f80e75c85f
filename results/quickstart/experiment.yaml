# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: scan
    operator: scan
    variant: [auto, cpu]
    rows: {from: 2^16, to: 2^26, times: 4}
    placement: [device, pinned, unified, host]
  - name: join
    operator: join
    variant: [auto, cpu]
    build_rows: 2^20
    probe_rows: {from: 2^20, to: 2^26, times: 4}
    placement: [device, pinned, unified, host]
