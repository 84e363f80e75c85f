# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: k
    operator: top_k
    rows: 2^28
    k: [32, 1024, 65536, 2^22, 2^27]
  - name: others
    operator: top_k
    variant: [cub, cpu]
    rows: 2^28
  - name: ascending
    operator: top_k
    rows: 2^28
    k: 65536
    keys: sorted
  - name: few-keys
    operator: top_k
    rows: 2^28
    k: 65536
    keys: sparse
    distinct_keys: [1, 100]
  - name: wide
    operator: top_k
    rows: 2^28
    k: 65536
    keys: sparse
    key_bytes: 8
  - name: link
    operator: copy
    bytes: 1GiB
    placement: pinned+copy
  - name: from-the-host
    operator: top_k
    rows: 2^28
    placement: [pinned, pinned+copy]
    device_memory_limit: 256MiB
