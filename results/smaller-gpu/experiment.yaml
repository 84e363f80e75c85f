# Written by opsweep, and again by each run into this folder.
# It was run with --modules.
repetitions: 3
benchmarks:
  - operator: partition
    variant: [auto, direct, reorder, write_combining, cub]
    key_bytes: [4, 8]
    rows: 2^26
    fanout: [2^4, 2^8, 2^10, 2^11, 2^13, 2^16]
    shared_memory_limit: [99KiB, 64KiB]
  - operator: join
    variant: [auto, shared_memory, linear_probing, radix, sort_merge]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^13, 2^15, 2^18, 2^21, 2^23, 2^26]
    probe_rows: 2^26
    shared_memory_limit: [99KiB, 64KiB]
    exclude: [{variant: shared_memory, build_rows: [2^18, 2^21, 2^23, 2^26]}]
  - operator: group_by
    variant: [auto, shared_memory, global, partitioned, cub]
    key_bytes: [4, 8]
    rows: 2^26
    groups: [2^6, 2^10, 2^11, 2^12, 2^15, 2^19, 2^24]
    shared_memory_limit: [99KiB, 64KiB]
  - operator: sort
    variant: [auto, radix, cub]
    key_bytes: [4, 8]
    payload_bytes: [0, 4]
    rows: [2^20, 2^23, 2^26]
    shared_memory_limit: [99KiB, 64KiB]
