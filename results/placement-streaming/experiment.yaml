# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: link
    operator: copy
    bytes: 512MiB
    placement: pinned+copy
  - name: groups
    operator: group_by
    rows: 2^26
    groups: [4, 2^20, 2^25, 2^26]
    device_memory_limit: 256MiB
    placement.input: [pinned+copy, pinned]
    placement.output: pinned
  - name: selective
    operator: join
    variant: [auto, cooperative]
    probe_rows: 2^26
    match_rate: [100%, 1%]
    placement: pinned
  - name: rows-to-host
    operator: join
    output: rows
    probe_rows: 2^26
    placement.probe: [pinned+copy, pinned]
    placement.output: pinned
