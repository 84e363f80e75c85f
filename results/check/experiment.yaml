# Written by opsweep, and again by each run into this folder.
repetitions: 3
benchmarks:
  - name: placements
    operator: scan
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
  - name: placements
    operator: prefix_sum
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    rows: 1000003
  - name: placements
    operator: partition
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    rows: 1000003
  - name: placements
    operator: sort
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    rows: 1000003
  - name: placements
    operator: top_k
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    rows: 1000003
  - name: placements
    operator: group_by
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    rows: 2000003
  - name: placements
    operator: join
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    build_rows: 100003
    probe_rows: 1000003
    output: rows
  - name: placements
    operator: tpch_q6
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    encoding: [plain, packed]
    scale_factor: 0.1
  - name: placements
    operator: query
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    query: ssb/q2.1
    scale_factor: 0.1
    encoding: plain
  - name: placements
    operator: bandwidth
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    bytes: 16MiB
    encoding: plain
  - name: placements
    operator: latency
    variant: [auto, cpu]
    repetitions: 1
    placement: [device, pinned+direct, host+direct, unified+demand, unified+mapped, unified+resident, hybrid]
    encoding: plain
  - name: placements
    operator: copy
    variant: [auto, cpu]
    repetitions: 1
    bytes: 16MiB
    placement: [device, pinned, host, unified]
    encoding: plain
  - name: placements
    operator: noop
  - name: placements
    operator: kernel
    module: inputs/469a3d7201667bd1/fill_half.cu
    args: [{name: items, type: i32, length: 4, fill: sequence, offset: 2}, {type: u32, value: 2}, {type: i32, value: -1}]
    expect: {items: {values: [0, 1, -1, -1], type: i32}}
    placement.items: [device, pinned, unified]
  - name: spills
    operator: join
    build_rows: 2^24
    probe_rows: 2^24
    placement: pinned+copy
    device_memory_limit: 128MiB
  - name: spills
    operator: group_by
    rows: 2^24
    groups: 2^23
    placement: pinned+copy
    placement.output: pinned
    device_memory_limit: 128MiB
  - name: spills
    operator: sort
    rows: 2^24
    placement: pinned+copy
    placement.output: pinned
    device_memory_limit: 128MiB
  - name: races
    operator: join
    variant: [auto, shared_memory, linear_probing, perfect, radix, sort_merge]
    keys: [sparse, dense]
    key_bytes: [4, 8]
    build_rows: [2^12, 2^17, 2^21, 2^25]
    probe_rows: 2^25
    exclude: [{variant: shared_memory, build_rows: [2^21, 2^25]}, {variant: perfect, keys: sparse}]
  - name: shapes
    operator: join
    variant: [auto, linear_probing, radix]
    build_rows: [2^16, 2^24]
    probe_rows: 2^25
    output: [sum, rows]
    keys: [sparse, sparse, sorted]
    zipf: [0, 1.25, 0]
    placement: [device, pinned+copy]
    together: [[keys, zipf]]
  - name: races
    operator: group_by
    variant: [auto, shared_memory, global, partitioned, cub]
    key_bytes: [4, 8]
    rows: 2^25
    groups: [2^6, 2^12, 2^17, 2^23]
  - name: races
    operator: partition
    variant: [auto, direct, reorder, write_combining, cub]
    key_bytes: [4, 8]
    rows: 2^25
    fanout: [2^4, 2^8, 2^11, 2^16]
  - name: races
    operator: sort
    variant: [auto, radix, cub]
    key_bytes: [4, 8]
    rows: [2^20, 2^25]
    zipf: [0, 1]
  - name: races
    operator: top_k
    variant: [auto, cub]
    rows: 2^26
    k: [2^4, 2^20]
  - name: races
    operator: scan
    variant: [auto, branching, cub]
    rows: 2^27
    selectivity: [1%, 50%]
    output: [sum, bitmap, values]
  - name: races
    operator: prefix_sum
    variant: [auto, cub]
    rows: 2^27
  - name: races
    operator: tpch_q6
    variant: [auto, predicated]
    scale_factor: 5
