# Races scan.cu against the built-in variant. `opsweep list scan` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: scan
    rows: 2^28
    output: sum
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: scan.cu
    defines: {ROWS_PER_THREAD: [4, 8]}
    block: [128, 256]
