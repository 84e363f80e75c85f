# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: zipf
    operator: join
    key_bytes: [4, 8]
    build_rows: 2^24
    probe_rows: 2^28
    zipf: [0.5, 1, 2]
  - name: match-rate
    operator: join
    key_bytes: [4, 8]
    build_rows: 2^24
    probe_rows: 2^28
    zipf: 0
    match_rate: [0, 0.5]
  - name: sorted
    operator: join
    build_rows: 2^24
    probe_rows: 2^28
    zipf: 0
    key_bytes: 4
    keys: sorted
    variant: [auto, radix]
  - name: multiples-of-65536
    operator: join
    build_rows: 2^24
    probe_rows: 2^28
    zipf: 0
    key_bytes: 8
    keys: strided
  - name: 25-build-keys
    operator: join
    build_rows: 2^24
    probe_rows: 2^28
    zipf: 0
    key_bytes: 4
    duplicates: 671_089
  - name: 70000-equal-keys
    operator: join
    variant: [auto, linear_probing, radix, sort_merge]
    build_rows: 70_000
    probe_rows: 70_000
    duplicates: 70_000
  - name: past-32-bits
    operator: join
    variant: [linear_probing, radix]
    build_rows: 2^12
    probe_rows: 4_294_967_299
