# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: chunks
    operator: scan
    rows: 2^28
    placement: [pinned+copy, host+staged, unified+prefetch]
    chunk_bytes: {from: 1MiB, to: 256MiB, times: 4}
