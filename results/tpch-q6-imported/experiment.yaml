# Written by opsweep, and again by each run into this folder.
# Data of more than 4 MiB is not copied; manifest.json has its hashes.
benchmarks:
  - name: imported
    operator: tpch_q6
    variant: [branching, predicated, cpu]
    lineitem: ../../data/lineitem
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, unified+demand, unified+prefetch, unified+mapped, unified+resident, hybrid]
    repetitions: 3
