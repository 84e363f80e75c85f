# Seven of TPC-H's queries on imported tables in GPU memory. docs/queries.md says how to make the folder.
benchmarks:
  - name: tpch
    operator: query
    query: [tpch/q1, tpch/q3, tpch/q5, tpch/q6, tpch/q12, tpch/q14, tpch/q19]
    tables: ../data/tpch
