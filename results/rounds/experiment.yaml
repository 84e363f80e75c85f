# Written by opsweep, and again by each run into this folder.
rounds: 16
repetitions: 5
timeout: [60s, 61s]
benchmarks:
  - name: short
    operator: scan
    variant: [auto, cub]
    rows: [2^12, 2^18, 2^22]
    output: [sum, bitmap]
  - name: short
    operator: prefix_sum
    variant: [auto, cub]
    rows: [2^14, 2^20]
  - name: short
    operator: join
    variant: [auto, linear_probing]
    build_rows: 2^10
    probe_rows: [2^14, 2^19]
  - name: short
    operator: group_by
    rows: [2^12, 2^17]
    groups: 64
  - name: short
    operator: partition
    rows: [2^12, 2^17]
  - name: link
    operator: scan
    rows: [2^19, 2^23]
    placement: [pinned+direct, pinned+copy, hybrid]
  - name: link
    operator: prefix_sum
    rows: 2^22
    placement: [pinned+direct, pinned+copy, hybrid]
  - name: link
    operator: join
    build_rows: 2^16
    probe_rows: [2^18, 2^22]
    placement: [pinned+direct, pinned+copy, hybrid]
  - name: link
    operator: group_by
    rows: 2^22
    groups: 1000
    placement: [pinned+direct, pinned+copy, hybrid]
  - name: cpu
    operator: scan
    variant: [auto, cpu]
    rows: 2^23
    placement: host+staged
    cache: warm
  - name: cpu
    operator: join
    variant: [auto, cpu]
    build_rows: 2^16
    probe_rows: 2^22
    placement: host+copy
    cache: warm
  - name: cpu
    operator: group_by
    variant: cpu
    rows: 2^22
    groups: 1000
    cache: warm
  - name: cpu
    operator: prefix_sum
    variant: cpu
    rows: 2^23
    cache: warm
