# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: reuse
    operator: scan
    rows: 2^26
    placement: [pinned+direct, pinned+copy, host+copy, unified+demand]
    reuse: [1, 2, 4, 8, 16]
