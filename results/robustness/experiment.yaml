# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: join-uniform
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: join-gaps
    operator: join
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    keys: dense
    stride: 3
    variant: [auto, shared_memory, linear_probing, radix, perfect]
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: join-sorted
    operator: join
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    keys: sorted
    stride: 3
    variant: [auto, shared_memory, linear_probing, radix, perfect, merge]
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: join-strided
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    keys: strided
    stride: 2584
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: join-skewed
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    zipf: 1.25
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: join-duplicates
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    duplicates: 1000
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: join-clustered
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    keys: clustered
    duplicates: 4
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: rows-uniform
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    output: rows
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: rows-sentinel
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    output: rows
    sentinel_rate: 10%
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: rows-lists
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    output: rows
    duplicates: 1024
    match_rate: 0.1%
    together: [[build_rows, probe_rows]]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - name: groups-uniform
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    groups: [2^5, 2^11, 2^15, 2^4, 2^18, 2^24]
    placement: [device, pinned, pinned+copy]
    together: [[rows, groups]]
    exclude: [{variant: [shared_memory, streaming], groups: 2^24}]
  - name: groups-dense
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    groups: [2^5, 2^11, 2^15, 2^4, 2^18, 2^24]
    placement: [device, pinned, pinned+copy]
    keys: dense
    together: [[rows, groups]]
    exclude: [{variant: [shared_memory, streaming], groups: 2^24}]
  - name: groups-strided
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    groups: [2^5, 2^11, 2^15, 2^4, 2^18, 2^24]
    placement: [device, pinned, pinned+copy]
    keys: strided
    stride: 2584
    together: [[rows, groups]]
    exclude: [{variant: [shared_memory, streaming], groups: 2^24}]
  - name: groups-clustered
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    groups: [2^5, 2^11, 2^15, 2^4, 2^18, 2^24]
    placement: [device, pinned, pinned+copy]
    keys: clustered
    together: [[rows, groups]]
    exclude: [{variant: [shared_memory, streaming], groups: 2^24}]
  - name: groups-skewed
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    groups: [2^5, 2^11, 2^15, 2^4, 2^18, 2^24]
    placement: [device, pinned, pinned+copy]
    zipf: 1.25
    together: [[rows, groups]]
    exclude: [{variant: [shared_memory, streaming], groups: 2^24}]
  - name: groups-burst
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    groups: [16, 16, 16, 16, 1024, 1024]
    burst: 3%
    together: [[rows, groups]]
    exclude: [{variant: streaming, rows: 2^27}]
  - name: partition-uniform
    operator: partition
    variant: [auto, reorder]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
  - name: partition-sorted
    operator: partition
    variant: [auto, reorder]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    keys: sorted
  - name: partition-strided
    operator: partition
    variant: [auto, reorder]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    keys: strided
    stride: 128
  - name: partition-skewed
    operator: partition
    variant: [auto, reorder]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^27]
    placement: [device, pinned, pinned+copy]
    zipf: 1.25
