# Races sort.cu against the built-in variant. `opsweep list sort` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: sort
    rows: 2^24
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: sort.cu
    placement.scratch: [device, pinned]
