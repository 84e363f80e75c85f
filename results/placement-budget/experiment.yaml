# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: growing
    operator: join
    variant: [auto, host_partitioned]
    build_rows: [2^24, 2^26, 2^28]
    probe_rows: 2^28
    placement: pinned+copy
    device_memory_limit: 1GiB
  - name: cooperative
    operator: join
    variant: [auto, cooperative, cpu]
    build_rows: 2^16
    probe_rows: 2^28
    placement: pinned+direct
