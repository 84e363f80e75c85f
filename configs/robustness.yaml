# Does auto hold up on keys that are not uniform, at any size and wherever they lie? Each shape runs beside the
# variants that could beat auto on it.
repetitions: 3
benchmarks:
  - &join
    name: join-uniform
    operator: join
    variant: [auto, shared_memory, linear_probing, radix]
    key_bytes: [4, 8]
    build_rows: [2^10, 2^16, 2^20, 2^12, 2^22, 2^25]
    probe_rows: &sizes [2^10, 2^16, 2^20, 2^24, 2^24, 2^27]
    together: [build_rows, probe_rows]
    placement: &placements [device, pinned, pinned+copy]
    exclude: [{variant: shared_memory, build_rows: [2^16, 2^20, 2^22, 2^25]}]
  - {<<: *join, name: join-gaps, keys: dense, stride: 3, variant: [auto, shared_memory, linear_probing, radix, perfect]}
  - {<<: *join, name: join-sorted, keys: sorted, stride: 3, variant: [auto, shared_memory, linear_probing, radix, perfect, merge]}
  - {<<: *join, name: join-strided, keys: strided, stride: 2584}
  - {<<: *join, name: join-skewed, zipf: 1.25}
  - {<<: *join, name: join-duplicates, duplicates: 1000}
  - {<<: *join, name: join-clustered, keys: clustered, duplicates: 4}
  - {<<: *join, name: rows-uniform, output: rows}
  - {<<: *join, name: rows-sentinel, output: rows, sentinel_rate: 10%}
  - {<<: *join, name: rows-lists, output: rows, duplicates: 1024, match_rate: 0.1%}

  - &groups
    name: groups-uniform
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, streaming]
    key_bytes: [4, 8]
    rows: *sizes
    groups: [2^5, 2^11, 2^15, 2^4, 2^18, 2^24]
    together: [rows, groups]
    placement: *placements
    exclude: [{variant: [shared_memory, streaming], groups: 2^24}]
  - {<<: *groups, name: groups-dense, keys: dense}
  - {<<: *groups, name: groups-strided, keys: strided, stride: 2584}
  - {<<: *groups, name: groups-clustered, keys: clustered}
  - {<<: *groups, name: groups-skewed, zipf: 1.25}
  - {<<: *groups, name: groups-burst, groups: [16, 16, 16, 16, 1024, 1024], burst: 3%, exclude: [{variant: streaming, rows: 2^27}]}

  - &partition
    name: partition-uniform
    operator: partition
    variant: [auto, reorder]
    key_bytes: [4, 8]
    rows: [2^10, 2^16, 2^20, 2^24, 2^27]
    placement: *placements
  - {<<: *partition, name: partition-sorted, keys: sorted}
  - {<<: *partition, name: partition-strided, keys: strided, stride: 128}
  - {<<: *partition, name: partition-skewed, zipf: 1.25}
