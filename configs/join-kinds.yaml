# What do the other kinds of join cost beside an inner one? Half of the probe rows match.
repetitions: 5
benchmarks:
  - {name: kinds, operator: join, kind: [inner, semi, anti, left, full], output: [sum, rows], build_rows: 2^24, probe_rows: 2^28, match_rate: 50%}
