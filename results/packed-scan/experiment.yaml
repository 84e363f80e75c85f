# Written by opsweep, and again by each run into this folder.
benchmarks:
  - name: widths
    operator: scan
    rows: 2^28
    value_bits: [3, 8, 13, 20, 28]
    encoding: packed
  - name: outputs
    operator: scan
    rows: 2^28
    value_bits: 13
    selectivity: 10%
    output: [sum, bitmap, values]
    encoding: [plain, packed]
    repetitions: 5
  - name: link
    operator: copy
    bytes: 256MiB
    placement: pinned+copy
  - name: from-the-host
    operator: scan
    rows: 2^28
    value_bits: [8, 13, 20]
    encoding: packed
    placement: [pinned+direct, pinned+copy]
    counters: true
