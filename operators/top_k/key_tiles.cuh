#pragma once

#include "operators/top_k/arguments.hpp"
#include "ptx/filter.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {

template <class T>
using KeyTile = Tile<kTopKRowsPerThread<T>, kRowsPerVector<T>>;

template <class Rows, class T, class Holds>
__device__ Rows where(Rows tile, const Values<T, Rows::kRows>& keys, Holds holds) {
  keep(tile, keys, holds);
  return tile;
}

template <class Rows>
__device__ bool any_in_block(const Rows& tile) {
  return __syncthreads_or(tile.live != 0) != 0;
}

/// Calls `write(number, i)` for those of the rows that are among the first `limit` to be counted. `seen` is
/// what the count has at least reached, which spares a frequent key the atomics.
template <class Rows, class Write>
__device__ void for_first_ties(const Rows& ties, u64* count, u64& seen, u64 limit, Write write) {
  if (ties.live != 0 && seen < limit) seen = read_afresh(count);
  if (__syncthreads_or(ties.live != 0 && seen < limit) == 0) return;
  append(ties, count, ~u64{0}, [&](u64 number, u32 i) {
    if (number < limit) write(number, i);
  });
}

/// Calls `visit(tile, keys)` for the share of one of so many blocks.
template <class T, class Visit>
__device__ void for_each_key_tile(const ColumnRows<T, i64>& rows, u32 block, u32 blocks, Visit visit) {
  const u32 tile_rows = KeyTile<T>::block_rows();
  for (u64 start = u64{block} * tile_rows; start < rows.rows; start += u64{blocks} * tile_rows) {
    KeyTile<T> tile;
    const auto keys = KeyTile<T>::with(
        start, {0, rows.rows}, [&](const KeyTile<T>& mine) { return load(tile = mine, rows.keys.get()); });
    visit(tile, keys);
  }
}

}  // namespace opsweep
