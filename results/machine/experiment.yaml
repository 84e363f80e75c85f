# Written by opsweep, and again by each run into this folder.
repetitions: 10
benchmarks:
  - name: memory
    operator: bandwidth
    bytes: 4GiB
    access: [read, write]
  - name: item-size
    operator: bandwidth
    bytes: 1GiB
    item_bytes: [4, 8, 16]
    alignment: [aligned, misaligned]
  - name: random
    operator: bandwidth
    pattern: random
    bytes: [16MiB, 64MiB, 4GiB]
    access: [read, write, cas, add]
    accesses: 2^27
  - name: shared-access
    operator: bandwidth
    pattern: random
    bytes: 1GiB
    item_bytes: 16
    sharing_threads: [1, 2, 8, 32]
    accesses: 2^22
  - name: placements
    operator: bandwidth
    variant: [auto, cpu]
    bytes: 1GiB
    repetitions: 5
    placement: [pinned, pinned+copy, host, host+staged, host+register, host+direct, hybrid]
  - name: unified
    operator: bandwidth
    bytes: 256MiB
    repetitions: 5
    placement: [unified, unified+prefetch, unified+mapped, unified+resident]
  - name: page-faults
    operator: bandwidth
    bytes: 256MiB
    warp_bytes: [64KiB, 2MiB]
    repetitions: 5
    placement: unified
  - name: random-in-host-memory
    operator: bandwidth
    variant: [auto, cpu]
    pattern: random
    bytes: 1GiB
    accesses: 2^22
    repetitions: 5
    placement: pinned
  - name: latency
    operator: latency
    variant: [auto, cpu]
    bytes: [16KiB, 128KiB, 1MiB, 16MiB, 64MiB, 1GiB]
    repetitions: 5
  - name: link-latency
    operator: latency
    bytes: 1GiB
    repetitions: 5
    placement: pinned
  - name: tlb-device
    operator: latency
    stride: 2097280
    first_cache: l2
    bytes: {from: 8MiB, to: 8GiB, times: 4}
    repetitions: 5
  - name: tlb-link
    operator: latency
    stride: 65664
    first_cache: l2
    bytes: {from: 32MiB, to: 1GiB, times: 2}
    steps: 2^15
    repetitions: 3
    placement: pinned
  - name: tlb-cpu
    operator: latency
    variant: cpu
    stride: 4160
    bytes: {from: 256KiB, to: 64MiB, times: 4}
    pages: [small, transparent_huge]
    steps: 2^17
    repetitions: 5
  - name: copy
    operator: copy
    variant: [auto, cpu]
    bytes: [4, 64KiB, 16MiB, 1GiB]
    repetitions: 5
    placement: [pinned, host]
  - name: copy-back
    operator: copy
    bytes: 1GiB
    direction: [from_device, both]
    repetitions: 5
    placement: pinned
  - name: copy-within
    operator: copy
    bytes: 4GiB
  - name: launch
    operator: noop
    launch: [alone, synchronised, back_to_back, graph]
    cache: warm
