# Inputs that break simple joins.
repetitions: 5
benchmarks:
  - &standard
    name: zipf
    operator: join
    key_bytes: [4, 8]
    build_rows: 2^24
    probe_rows: 2^28
    zipf: [0.5, 1, 2]
  - {<<: *standard, name: match-rate, zipf: 0, match_rate: [0, 0.5]}
  - {<<: *standard, name: sorted, zipf: 0, key_bytes: 4, keys: sorted, variant: [auto, radix]}
  - {<<: *standard, name: multiples-of-65536, zipf: 0, key_bytes: 8, keys: strided}
  - {<<: *standard, name: 25-build-keys, zipf: 0, key_bytes: 4, duplicates: 671_089}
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
