# Does top_k take about one read, for any k, on any keys and wherever they lie?
repetitions: 5
benchmarks:
  - {name: k, operator: top_k, rows: 2^28, k: [32, 1024, 65536, 2^22, 2^27]}
  - {name: others, operator: top_k, variant: [cub, cpu], rows: 2^28}
  - &shape {name: ascending, operator: top_k, rows: 2^28, k: 65536, keys: sorted}
  - {<<: *shape, name: few-keys, keys: sparse, distinct_keys: [1, 100]}
  - {<<: *shape, name: wide, keys: sparse, key_bytes: 8}

  - {name: link, operator: copy, bytes: 1GiB, placement: pinned+copy}
  - {name: from-the-host, operator: top_k, rows: 2^28, placement: [pinned, pinned+copy], device_memory_limit: 256MiB}
