# TPC-H query 6 on an imported lineitem. docs/import.md says how to make the folder.
benchmarks:
  - name: imported
    operator: tpch_q6
    variant: [branching, predicated, cpu]
    lineitem: ../data/lineitem
    placement: [device, pinned+direct, pinned+copy, host+copy, host+staged, host+register, unified+demand,
                unified+prefetch, unified+mapped, unified+resident, hybrid]
    repetitions: 3
