# Races prefix_sum.cu against the built-in variant. `opsweep list prefix_sum` shows the other settings.
benchmarks:
  - &race
    name: race
    operator: prefix_sum
    rows: 2^26
    placement: device  # or several: [device, pinned, unified]

  # A list in place of a value is swept, and the table names the best setting.
  - <<: *race
    module: prefix_sum.cu
    block: [128, 256, 512]
