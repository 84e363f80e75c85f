# Lutz, Breß, Zeuch, Rabl and Markl: "Pump Up the Volume: Processing Large Data on GPUs with Fast
# Interconnects", SIGMOD 2020. Each benchmark is named after the figure that it reruns.
#
# The paper's workloads, build × probe: A, 2^27 × 2^31 and B, 2^18 × 2^31, in tuples of 16 bytes; C, 1,024M ×
# 1,024M in tuples of 8. Here they are 1/32 of that, which keeps unified memory within 2 GiB, and 1/128 where
# the table is in host memory, which is slow. B keeps its build side, which is meant to fit the cache.
repetitions: 3
benchmarks:
  - &a
    name: fig12-transfer-methods
    operator: join
    variant: perfect
    keys: dense
    key_bytes: 8
    build_rows: 2^22
    probe_rows: 2^26
    placement: [host+copy, host+staged, host+register, host+direct, pinned+copy, pinned+direct,
                unified+demand, unified+prefetch]
  - &abc
    <<: *a
    name: fig13-data-location
    key_bytes: [8, 8, 4]
    build_rows: [2^22, 2^18, 32M]
    probe_rows: [2^26, 2^26, 32M]
    together: [key_bytes, build_rows, probe_rows]
    placement: [device, pinned]
  - <<: *abc
    name: fig21-cpu-with-gpu
    variant: [cpu, cooperative, perfect]
    placement: pinned
  - <<: *a
    name: fig16-probe-size
    variant: [perfect, cpu_radix]
    build_rows: 4M
    probe_rows: {from: 4M, to: 256M, times: 4}
    placement: pinned
  - <<: *abc
    name: fig14-table-location
    build_rows: [2^20, 2^18, 8M]
    probe_rows: [2^24, 2^24, 8M]
    placement: {build: pinned, probe: pinned, table: [device, pinned]}
  # The limit stands for the V100's 16 GiB; our table takes half the bytes a row. A hybrid one spills the rest.
  - <<: *a
    name: fig17-build-size
    variant: [perfect, cpu_radix]
    build_rows: [1M, 4M, 8M, 12M, 16M]
    probe_rows: [1M, 4M, 8M, 12M, 16M]
    together: [build_rows, probe_rows]
    device_memory_limit: 64MiB
    placement: {build: pinned, probe: pinned, table: [hybrid, pinned]}
  - &small_a
    <<: *a
    name: fig19-skew
    variant: [perfect, cpu]
    build_rows: 2^20
    probe_rows: 2^24
    zipf: [0, 1, 1.5, 1.75]
    placement: {build: pinned, probe: pinned, table: [device, pinned]}
  - <<: *small_a
    name: fig20-selectivity
    zipf: 0
    match_rate: [0, 0.1, 0.5, 1]
  # The paper's scale factors are 100 to 1,000.
  - name: fig15-q6
    operator: tpch_q6
    variant: [branching, predicated, cpu]
    scale_factor: [3, 30]
    placement: pinned
