# Races group_by.cu against the built-in variant. `opsweep list group_by` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: group_by
    rows: 2^24
    groups: 2^16
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: group_by.cu
    defines: {SLOTS_PER_ROW: [1, 1.5]}
    block: [128, 256]
