// Once few of a tile's rows are live, they wait in a queue until they fill the warp again.
#pragma once

#include "ptx/load.cuh"

namespace opsweep {

/// Rows from anywhere in a chunk. An Item has a row's number as `row`, and the values that it brings along.
template <class Item, u32 kRows>
struct Batch : Tile<kRows> {
  Item items[kRows];

  __device__ u32 row(u32 i) const { return column(&Item::row).at(i); }

  template <class T>
  __device__ Values<T, kRows> column(T Item::* member) const {
    Values<T, kRows> values{};
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) values.set(i, items[i].*member);
    return values;
  }
};

template <class Item, u32 kRows, class T>
__device__ Values<T, kRows> load(const Batch<Item, kRows>& batch, const T* column) {
  return gather(batch, column, batch.column(&Item::row));
}

/// One warp's queue. A batch has `kRows` rows for each lane.
template <class Item, u32 kRows>
class Queue {
  static constexpr u32 kBatchRows = kRows * kWarpSize;

 public:
  struct Memory {
    Item items[kBatchRows + kWarpSize];
  };

  __device__ explicit Queue(Memory& memory) : items_(memory.items) {}

  /// Adds `item(i)` for each live row, and calls `take(batch, is_last)` for each batch that fills up. With
  /// `is_last` it goes on until it is empty, and calls `take` at least once. The whole warp must call it.
  template <class Rows, class MakeItem, class Take>
  __device__ void push(const Rows& tile, bool is_last, MakeItem item, Take take) {
    static_assert(Rows::kRows <= 32);
    u32 live = tile.live;
    for (bool has_more = true; has_more;) {
      u32 lanes = __ballot_sync(kWholeWarp, live != 0);
      for (; lanes != 0 && size_ < kBatchRows; lanes = __ballot_sync(kWholeWarp, live != 0)) {
        if (live != 0) items_[size_ + __popc(lanes & lanes_below())] = item(__ffs(live) - 1);
        live &= live - 1;
        size_ += __popc(lanes);
      }
      if (size_ < kBatchRows && !is_last) return;
      const Batch<Item, kRows> batch = pop();
      has_more = lanes != 0 || (is_last && size_ != 0);
      take(batch, is_last && !has_more);
    }
  }

 private:
  __device__ Batch<Item, kRows> pop() {
    const u32 count = min(size_, kBatchRows);
    size_ -= count;
    Batch<Item, kRows> batch{};
    __syncwarp();
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) {
      if (i * kWarpSize + lane() >= count) continue;
      batch.items[i] = items_[size_ + i * kWarpSize + lane()];
      batch.live |= 1U << i;
    }
    __syncwarp();
    return batch;
  }

  Item* items_;
  u32 size_ = 0;
};

/// As `for_each_tile`, but it calls `visit(tile, is_last)`, and ends with a last tile that may have no rows.
template <class Tile, class Visit>
__device__ void for_each_tile_then_flush(u64 rows, Visit visit) {
  u64 start = u64{blockIdx.x} * Tile::block_rows();
  for (; start + Tile::block_rows() <= rows; start += u64{gridDim.x} * Tile::block_rows())
    visit(Tile::whole(start), false);
  visit(Tile::clipped(start, {0, rows}), true);
}

}  // namespace opsweep
