# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: fig12-transfer-methods
    operator: join
    variant: perfect
    keys: dense
    key_bytes: 8
    build_rows: 2^22
    probe_rows: 2^26
    placement: [host+copy, host+staged, host+register, host+direct, pinned+copy, pinned+direct, unified+demand, unified+prefetch]
  - name: fig13-data-location
    operator: join
    variant: perfect
    keys: dense
    key_bytes: [8, 8, 4]
    build_rows: [2^22, 2^18, 32M]
    probe_rows: [2^26, 2^26, 32M]
    placement: [device, pinned]
    together: [[key_bytes, build_rows, probe_rows]]
  - name: fig21-cpu-with-gpu
    operator: join
    keys: dense
    key_bytes: [8, 8, 4]
    build_rows: [2^22, 2^18, 32M]
    probe_rows: [2^26, 2^26, 32M]
    variant: [cpu, cooperative, perfect]
    placement: pinned
    together: [[key_bytes, build_rows, probe_rows]]
  - name: fig16-probe-size
    operator: join
    keys: dense
    key_bytes: 8
    variant: [perfect, cpu_radix]
    build_rows: 4M
    probe_rows: {from: 4M, to: 256M, times: 4}
    placement: pinned
  - name: fig14-table-location
    operator: join
    variant: perfect
    keys: dense
    key_bytes: [8, 8, 4]
    build_rows: [2^20, 2^18, 8M]
    probe_rows: [2^24, 2^24, 8M]
    placement.build: pinned
    placement.probe: pinned
    placement.table: [device, pinned]
    together: [[key_bytes, build_rows, probe_rows]]
  - name: fig17-build-size
    operator: join
    keys: dense
    key_bytes: 8
    variant: [perfect, cpu_radix]
    build_rows: [1M, 4M, 8M, 12M, 16M]
    probe_rows: [1M, 4M, 8M, 12M, 16M]
    device_memory_limit: 64MiB
    placement.build: pinned
    placement.probe: pinned
    placement.table: [hybrid, pinned]
    together: [[build_rows, probe_rows]]
  - name: fig19-skew
    operator: join
    keys: dense
    key_bytes: 8
    variant: [perfect, cpu]
    build_rows: 2^20
    probe_rows: 2^24
    zipf: [0, 1, 1.5, 1.75]
    placement.build: pinned
    placement.probe: pinned
    placement.table: [device, pinned]
  - name: fig20-selectivity
    operator: join
    keys: dense
    key_bytes: 8
    variant: [perfect, cpu]
    build_rows: 2^20
    probe_rows: 2^24
    placement.build: pinned
    placement.probe: pinned
    placement.table: [device, pinned]
    zipf: 0
    match_rate: [0, 0.1, 0.5, 1]
  - name: fig15-q6
    operator: tpch_q6
    variant: [branching, predicated, cpu]
    scale_factor: [3, 30]
    placement: pinned
