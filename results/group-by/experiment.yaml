# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: standard
    operator: group_by
    variant: [auto, cub]
    rows: 2^28
    groups: [16, 2^12, 2^20, 2^26]
  - name: small
    operator: group_by
    variant: [auto, cub]
    rows: 2^16
    groups: [16, 2^16]
    repetitions: 21
  - name: skew
    operator: group_by
    rows: 2^26
    groups: [16, 2^12, 2^20, 2^24]
    zipf: [0, 1, 2]
  - name: algorithms
    operator: group_by
    variant: [auto, shared_memory, global, partitioned]
    rows: 2^26
    groups: [300, 2^13, 2^14, 2^17, 2^23]
  - name: wide
    operator: group_by
    variant: [auto, cub]
    rows: 2^26
    key_bytes: 8
    groups: [2^12, 2^20]
