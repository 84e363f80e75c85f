# What does a Bloom filter gain a selective join, with the hash table in GPU memory and on the host?
benchmarks:
  - name: bloom
    operator: join
    variant: linear_probing
    module: bloom_join.cu
    build_rows: 2^22
    probe_rows: 2^26
    match_rate: 0.01
    placement.table: [device, pinned]
    placement.filter: device
    defines: {BITS_PER_KEY: [8, 16]}
