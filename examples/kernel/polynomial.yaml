benchmarks:
  - name: by-hand
    operator: kernel
    module: polynomial.cu
    entry: horner
    args:
      - {name: x, type: f32, length: 4, fill: sequence}
      - {name: y, type: f32, length: 4}
      - {type: u32, value: 4}
    constants:
      coefficients: {type: f32, values: [1, 2, 3]}
      degree: {type: i32, value: 2}
    expect:
      y: {values: [1, 6, 17, 34]}

  - name: degrees
    operator: kernel
    module: polynomial.cu
    entry: horner
    args:
      - {name: x, type: f32, length: n, fill: uniform, low: -1, high: 1, placement: [device, pinned]}
      - {name: y, type: f32, length: n}
      - {name: n, type: u32, value: 2^24}
    constants:
      coefficients: {type: f32, values: [1, -0.5, 0.25, 2, 1, -1, 0.5, 3, -2]}
      degree: {type: i32, value: [2, 4, 8]}
    expect:
      y: {entry: by_powers, tolerance: 1e-5, absolute_tolerance: 1e-5}
