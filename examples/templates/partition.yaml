# Races partition.cu against the built-in variant. `opsweep list partition` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: partition
    rows: 2^24
    fanout: 256
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: partition.cu
    defines: {COPIES: [1, 8, 32]}
    block: [128, 256]
