# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: sparse
    operator: join
    variant: [auto, shared_memory, linear_probing, radix, sort_merge]
    key_bytes: [4, 8]
    build_rows: [2^10, 5k, 2^14, 20k, 45k, 2^17, 400k, 2^20, 1.5M, 3M, 2^23, 25M, 2^26, 150M, 2^29]
    probe_rows: 2^26
    exclude: [{key_bytes: 8, build_rows: 150M}]
  - name: dense
    operator: join
    variant: [auto, shared_memory, perfect, radix]
    keys: dense
    build_rows: [2^10, 20k, 100k, 2^20, 6M, 2^24]
    probe_rows: 2^26
