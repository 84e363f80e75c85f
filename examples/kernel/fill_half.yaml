benchmarks:
  - name: second-half
    operator: kernel
    module: fill_half.cu
    args:
      - {name: items, type: i32, length: 8, fill: sequence, offset: 4}
      - {type: u32, value: 4}
      - {type: i32, value: -1}
    expect:
      items: {values: [0, 1, 2, 3, -1, -1, -1, -1]}
    placement.items: [device, pinned, unified]
