# Written by opsweep, and again by each run into this folder.
# Data of more than 4 MiB is not copied; manifest.json has its hashes.
benchmarks:
  - name: tpch
    operator: query
    query: [tpch/q1, tpch/q3, tpch/q5, tpch/q6, tpch/q12, tpch/q14, tpch/q19]
    tables: ../../data/tpch
