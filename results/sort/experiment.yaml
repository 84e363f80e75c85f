# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: large
    operator: sort
    variant: [auto, cub]
    rows: 2^28
    key_bytes: [4, 8, 4, 8]
    payload_bytes: [4, 8, 0, 0]
    together: [[key_bytes, payload_bytes]]
  - name: sizes
    operator: sort
    variant: [auto, radix, cub]
    rows: [2^10, 2^14, 2^17, 2^20, 2^23]
    key_bytes: [4, 8]
    zipf: [0, 0.5, 1]
  - name: uniform
    operator: sort
    variant: [auto, cub]
    rows: 2^26
    key_bytes: [4, 4, 8]
    payload_bytes: [0, 4, 8]
    together: [[key_bytes, payload_bytes]]
  - name: few-keys
    operator: sort
    variant: [auto, cub]
    rows: 2^26
    key_bytes: [4, 4, 8]
    payload_bytes: [0, 4, 8]
    distinct_keys: [2, 1000, 30000]
    together: [[key_bytes, payload_bytes]]
  - name: skewed
    operator: sort
    variant: [auto, cub]
    rows: 2^26
    key_bytes: [4, 4, 8]
    payload_bytes: [0, 4, 8]
    zipf: [0.9, 1.25]
    together: [[key_bytes, payload_bytes]]
  - name: ordered
    operator: sort
    variant: [auto, cub]
    rows: 2^26
    key_bytes: [4, 4, 8]
    payload_bytes: [0, 4, 8]
    keys: [sorted, reversed]
    together: [[key_bytes, payload_bytes]]
  - name: low-bits
    operator: sort
    variant: [auto, cub]
    rows: 2^26
    key_bytes: [4, 4, 8]
    payload_bytes: [0, 4, 8]
    keys: dense
    distinct_keys: 2^20
    together: [[key_bytes, payload_bytes]]
  - name: high-bits
    operator: sort
    variant: [auto, cub]
    rows: 2^26
    key_bytes: [4, 4, 8]
    payload_bytes: [0, 4, 8]
    keys: strided
    distinct_keys: 2^16
    stride: [2^16, 2^16, 2^48]
    together: [[key_bytes, payload_bytes, stride]]
  - name: cpu
    operator: sort
    variant: cpu
    rows: 2^26
    key_bytes: [4, 8]
  - name: link
    operator: copy
    bytes: 1GiB
    placement: pinned+copy
  - name: from-the-host
    operator: sort
    rows: 2^27
    placement: [pinned, pinned+copy]
    device_memory_limit: [auto, 512MiB]
