# Races join.cu against the built-in variant. `opsweep list join` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: join
    build_rows: 2^20
    probe_rows: 2^26
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: join.cu
    defines: {SLOTS_PER_ROW: [1.5, 2, 4]}
    block: [128, 256]
