# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: payloads
    operator: join
    output: rows
    build_rows: 2^27
    probe_rows: 2^28
    build_payloads: [2, 4]
    probe_payloads: [2, 4]
    materialise: [auto, gather]
    together: [[build_payloads, probe_payloads]]
  - name: match-rate
    operator: join
    variant: radix
    output: rows
    build_rows: 2^25
    probe_rows: 2^26
    build_payloads: 4
    probe_payloads: 4
    match_rate: [1%, 10%, 30%, 100%]
    materialise: [auto, move, gather]
  - name: link
    operator: copy
    bytes: 1GiB
    placement: pinned+copy
  - name: from-the-host
    operator: join
    output: rows
    build_rows: 2^20
    probe_rows: 2^26
    probe_payloads: 4
    match_rate: [0.1%, 1%, 3%, 10%, 20%, 30%, 100%]
    placement.probe: [pinned+direct, pinned+copy]
