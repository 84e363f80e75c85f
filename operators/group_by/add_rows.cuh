#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/group_by/arguments.hpp"

namespace opsweep {

/// One group that a warp sums in registers, since the atomics of a frequent key would queue on one address.
/// The warp tries a new key with each tile, until it has one that is frequent.
template <class T>
class FrequentGroup {
 public:
  /// Takes the group's rows out of the tile.
  template <class Rows, class Table>
  __device__ void take_from(Rows& tile, const Table& table) {
    if (!is_frequent_in(tile)) {
      flush(table);
      key_ = __shfl_sync(kWholeWarp, tile.keys[0], kWarpSize - 1);
      if (!is_frequent_in(tile)) return;
    }
    has_rows_ = true;
#pragma unroll
    for (u32 i = 0; i < Rows::kRows; ++i) {
      if (!tile.is_live(i) || tile.keys[i] != key_) continue;
      sum_ += static_cast<u64>(tile.payloads[i]);
      tile.drop(i);
    }
  }

  template <class Table>
  __device__ void flush(const Table& table) {
    if (!has_rows_) return;
    sum_ = warp_sum(sum_);
    if (lane() == 0) table.add(key_, sum_);
    __syncwarp();
    has_rows_ = false;
    sum_ = 0;
  }

 private:
  template <class Rows>
  __device__ bool is_frequent_in(const Rows& tile) const {
    // Fewer lanes on one address cost no more than the bank conflicts of random ones.
    constexpr int kMinLanes = 8;
    return __popc(__ballot_sync(kWholeWarp, tile.is_live(0) && tile.keys[0] == key_)) >= kMinLanes;
  }

  T key_ = 0;
  u64 sum_ = 0;
  bool has_rows_ = false;
};

template <class Source>
using GroupTile = VectorPairTile<Source, kGroupRowsPerThread<typename Source::Key>>;

/// Adds `row_at(i)`, a key and a value, for each bit of `rows`. The highest goes first, which takes one
/// comparison a row to pick, and the loop holds a single copy of `add`.
template <u32 kRows, class RowAt, class Table>
__device__ void add_each(u32 rows, RowAt row_at, const Table& table) {
#pragma unroll 1
  for (u32 left = rows; any_in_warp(left != 0); left &= 0x7fffffffU >> min(__clz(left), 31)) {
    auto row = row_at(0);
#pragma unroll
    for (u32 i = 1; i < kRows; ++i) {
      if (left >= 1U << i) row = row_at(i);
    }
    const auto [key, value] = row;
    if (left != 0) table.add(key, static_cast<u64>(value));
  }
}

/// Has the block add the rows in `range` to a table, or every `stride`th tile of them. `add_known(tile)` is
/// the table's fast path, which drops the rows that it can take; `add(key, sum)` takes any.
template <class Source, class Table>
__device__ void add_rows(const Source& source, RowRange range, const Table& table, bool prefetch,
                         u32 stride = 1) {
  using Rows = GroupTile<Source>;
  constexpr u32 kRowsPerWarp = kWarpSize * Rows::kRows;
  const u32 step = stride * Rows::block_rows();
  FrequentGroup<typename Source::Key> frequent;
  for (u64 start = first_tile(range); start < range.end; start += step) {
    Rows tile;
    __syncwarp();
    tile.load_at(source, start, range);
    // A warp's part of a later tile waits in L2, which takes no registers.
    const u64 ahead = tile.first_row + step;
    if (prefetch && lane() == 0 && ahead + kRowsPerWarp <= range.end)
      prefetch_rows(source, ahead, kRowsPerWarp);
    if (!any_in_warp(tile.live != 0)) continue;
    frequent.take_from(tile, table);
    table.add_known(tile);
    add_each<Rows::kRows>(tile.live, [&](u32 i) { return tile.pair(i); }, table);
  }
  frequent.flush(table);
}

}  // namespace opsweep
