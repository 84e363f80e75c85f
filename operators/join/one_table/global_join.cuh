// Joins through one table in global memory.
#pragma once

#include "operators/join/inserts.cuh"
#include "operators/join/sinks.cuh"

namespace opsweep {

template <class Table, class Source>
__device__ void build(const BuildArguments<Table, Source>& arguments) {
  using Rows = BuildTile<typename Table::Key>;
  for_each_pair_tile<Rows>(arguments.rows, arguments.rows.range(0), [&](const Rows& tile) {
    if (!kHoldsRepeats<Table> || arguments.keys.is_null()) {
      insert(arguments.table, tile, arguments.rows);
      return;
    }
    const volatile u64& keys = arguments.keys[0];
    if (__syncthreads_or(threadIdx.x == 0 && keys > arguments.max_keys) != 0) return;
    const u32 new_keys = __syncthreads_count(insert(arguments.table, tile, arguments.rows));
    if (threadIdx.x == 0 && new_keys != 0) atomic_add(arguments.keys.get(), new_keys);
  });
}

template <template <class> class Sink, class Table, class Source>
__device__ void probe_into(const ProbeArguments<Table, Source>& arguments) {
  using T = typename Table::Key;
  Sink<T> sink(arguments.output);
  for_each_pair_tile<PairTile<T, kProbeRowsPerThread<Table, Source>>>(
      arguments.rows, arguments.rows.range(0), [&](const auto& tile) { sink.join(tile, arguments.table); });
  sink.finish();
}

}  // namespace opsweep
