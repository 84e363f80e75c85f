# Races tpch_q6.cu against the built-in variant. `opsweep list tpch_q6` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: tpch_q6
    scale_factor: 10
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: tpch_q6.cu
    defines: {ROWS_PER_THREAD: [4, 8, 16]}
