# Written by opsweep, and again by each run into this folder.
repetitions: 5
benchmarks:
  - name: methods
    operator: scan
    variant: [auto, cpu]
    rows: 2^28
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, host+direct, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
  - name: pages
    operator: scan
    rows: 2^28
    placement: [pinned+direct, host+register]
    pages: [small, transparent_huge, huge_2m]
  - name: cooperative
    operator: scan
    variant: cooperative
    rows: 2^28
    placement: [pinned+direct, pinned+copy, host+copy]
  - name: launch
    operator: noop
    cache: [cold, warm]
