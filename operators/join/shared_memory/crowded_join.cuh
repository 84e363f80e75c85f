// Finds the crowded partitions of a radix join, and joins each through its own region of a global table.
#pragma once

#include "operators/join/inserts.cuh"
#include "operators/join/sinks.cuh"

namespace opsweep {

/// Whether a chain of the partition's table in shared memory would be long. The whole block asks.
template <class Source>
__device__ bool has_long_chain(const FindCrowdedArguments<Source>& arguments, RowRange range) {
  using T = typename Source::Key;
  const SharedTableShape& shape = arguments.table;
  u32* lengths = shared_memory<u32>();
  const auto clear = [&] {
    for (u32 i = threadIdx.x; i < 1U << shape.bucket_bits; i += blockDim.x) lengths[i] = 0;
    __syncthreads();
  };
  using Rows = PairTile<T, kSharedJoinRowsPerThread<T>>;
  bool is_long = false;
  for_each_pair_tile<Rows>(
      arguments.build, range, first_tile(range), Rows::block_rows(), clear, [&](const Rows& tile) {
        tile.for_each_live([&](u32 i) {
          is_long |= atomicAdd(&lengths[shape.bucket_of(tile.keys[i])], 1) == kMaxChainRows;
        });
      });
  return __syncthreads_or(is_long) != 0;
}

template <class Source>
__device__ void find(const FindCrowdedArguments<Source>& arguments) {
  for (u32 partition = blockIdx.x; partition < arguments.build.partitions(); partition += gridDim.x) {
    const RowRange rows = arguments.build.range(partition);
    const bool is_crowded = rows.size() > arguments.max_rows ||
                            (arguments.table.bucket_bits != 0 && has_long_chain(arguments, rows));
    if (threadIdx.x != 0) continue;
    RowRange region;
    if (is_crowded) {
      atomic_add(&arguments.counts->partitions, 1);
      region.begin = atomic_add(&arguments.counts->slots, region_slots(rows.size()));
      region.end = region.begin + region_slots(rows.size());
    }
    arguments.regions[partition] = region;
    arguments.other_ranges[partition] = is_crowded ? RowRange{} : rows;
  }
}

/// Calls `visit(tile, table)` for the block's share of the rows in crowded partitions.
template <class Rows, class Table, class Source, class Visit>
__device__ void for_each_crowded_tile(const CrowdedArguments<Table, Source>& arguments, Visit visit) {
  const auto rows_before = [&](u32 partition) { return arguments.rows.rows_before(partition); };
  for_each_share(arguments.rows, rows_before, [&](u32 partition, RowRange range) {
    const RowRange region = arguments.regions[partition];
    if (region.size() == 0) return;
    Table table = arguments.table;
    table.slots += region.begin;
    table.size = region.size() - 2;
    for_each_pair_tile<Rows>(
        arguments.rows, range, first_tile(range), Rows::block_rows(), [] {},
        [&](const Rows& tile) { visit(tile, table); });
  });
}

template <class Table, class Source>
__device__ void build(const CrowdedArguments<Table, Source>& arguments) {
  for_each_crowded_tile<BuildTile<typename Table::Key>>(
      arguments, [&](const auto& tile, const Table& table) { insert(table, tile, arguments.rows); });
}

template <template <class> class Sink, class Table, class Source>
__device__ void probe_into(const CrowdedArguments<Table, Source>& arguments) {
  using T = typename Table::Key;
  Sink<T> sink(arguments.output);
  for_each_crowded_tile<PairTile<T, kProbeRowsPerThread<Table, Source>>>(
      arguments, [&](const auto& tile, const Table& table) {
        if (u8* hits = arguments.output.round.hits)
          sink.round.hits = hits + (table.slots - arguments.table.slots);
        sink.join(tile, table);
      });
  sink.finish();
}

}  // namespace opsweep
