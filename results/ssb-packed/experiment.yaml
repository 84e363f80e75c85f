# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: ssb
    operator: query
    query: [ssb/q1.1, ssb/q1.2, ssb/q1.3, ssb/q2.1, ssb/q2.2, ssb/q2.3, ssb/q3.1, ssb/q3.2, ssb/q3.3, ssb/q3.4, ssb/q4.1, ssb/q4.2, ssb/q4.3]
    scale_factor: 20
    placement.lineorder: [device, pinned+direct, pinned+copy]
    encoding: [plain, packed]
