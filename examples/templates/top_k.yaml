# Races top_k.cu against the built-in variant. `opsweep list top_k` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: top_k
    rows: 2^24
    k: 1024
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: top_k.cu
    block: [128, 256]
