# Times a kernel of kernel.cu. `opsweep inspect kernel.cu` shows the entries and their parameters.
benchmarks:
  - name: saxpy
    operator: kernel
    module: kernel.cu
    entry: saxpy
    args:  # One for each parameter, in order.
      - {type: f32, value: 2.5}
      - {name: x, type: f32, length: n, fill: uniform}
      - {name: y, type: f32, length: n, fill: uniform}
      - {name: n, type: u64, value: 2^26}
    expect:
      y: {entry: plain_saxpy, grid: auto, tolerance: 1e-6}
    # A list in place of a value is swept, and the table names the best setting.
    defines: {UNROLL: [1, 4]}
    grid: [1024, 16384]
