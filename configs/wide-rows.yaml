# What do further payload columns cost a join, and should they move with their keys or be gathered afterwards?
repetitions: 5
benchmarks:
  - {name: payloads, operator: join, output: rows, build_rows: 2^27, probe_rows: 2^28,
     build_payloads: [2, 4], probe_payloads: [2, 4], together: [build_payloads, probe_payloads],
     materialise: [auto, gather]}
  - {name: match-rate, operator: join, variant: radix, output: rows, build_rows: 2^25, probe_rows: 2^26,
     build_payloads: 4, probe_payloads: 4, match_rate: [1%, 10%, 30%, 100%], materialise: [auto, move, gather]}

  # Up to which match rate does reading the probe side's payloads in place beat copying them?
  - {name: link, operator: copy, bytes: 1GiB, placement: pinned+copy}
  - {name: from-the-host, operator: join, output: rows, build_rows: 2^20, probe_rows: 2^26, probe_payloads: 4,
     match_rate: [0.1%, 1%, 3%, 10%, 20%, 30%, 100%], placement.probe: [pinned+direct, pinned+copy]}
