#pragma once

#include "operators/group_by/arguments.hpp"
#include "operators/partition/row_batch.cuh"
#include "ptx/vector.cuh"

namespace opsweep {

/// One group that a warp sums in registers, since the atomics of a frequent key would queue on one address.
/// The warp tries a new key with each batch, until it has one that is frequent.
template <class T>
class FrequentGroup {
 public:
  /// Takes the group's rows out of the batch.
  template <class Batch, class Table>
  __device__ void take_from(Batch& batch, const Table& table) {
    if (!is_frequent_in(batch)) {
      flush(table);
      key_ = __shfl_sync(kWholeWarp, batch.rows[0].key, kWarpSize - 1);
      if (!is_frequent_in(batch)) return;
    }
    has_rows_ = true;
#pragma unroll
    for (u32 i = 0; i < Batch::kSize; ++i) {
      if (!batch.has(i) || batch.rows[i].key != key_) continue;
      sum_ += static_cast<u64>(batch.rows[i].payload);
      batch.present &= ~(1U << i);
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
  template <class Batch>
  __device__ bool is_frequent_in(const Batch& batch) const {
    // Fewer lanes on one address cost no more than the bank conflicts of random ones.
    constexpr int kLeastLanes = 8;
    return __popc(__ballot_sync(kWholeWarp, batch.has(0) && batch.rows[0].key == key_)) >= kLeastLanes;
  }

  T key_ = 0;
  u64 sum_ = 0;
  bool has_rows_ = false;
};

template <class T>
using GroupBatch = RowBatch<T, kGroupRowsPerThread<T>>;

/// A warp's share of a tile, from row `first`, in 16-byte loads. Sums do not care which lane gets which row.
template <class T>
__device__ void load_vectors(GroupBatch<T>& batch, const ColumnRows<T>& source, u64 first) {
  constexpr u32 kItems = Vector<T>::kSize;
#pragma unroll
  for (u32 i = 0; i < GroupBatch<T>::kSize; i += kItems) {
    const u64 row = first + i * kWarpSize + lane() * kItems;
    const Vector<T> keys = load_once(&source.keys[row]);
    const Vector<T> payloads = load_once(&source.payloads[row]);
#pragma unroll
    for (u32 item = 0; item < kItems; ++item) batch.rows[i + item] = {keys.items[item], payloads.items[item]};
  }
}
template <class T>
__device__ void load_vectors(GroupBatch<T>& batch, const PartitionedRows<T>& source, u64 first) {
  constexpr u32 kItems = Vector<Row<T>>::kSize;
#pragma unroll
  for (u32 i = 0; i < GroupBatch<T>::kSize; i += kItems) {
    const Vector<Row<T>> rows = load_once(&source.rows[first + i * kWarpSize + lane() * kItems]);
#pragma unroll
    for (u32 item = 0; item < kItems; ++item) batch.rows[i + item] = rows.items[item];
  }
}

/// Adds a batch's rows one by one, each lane skipping those it lacks. The highest goes first, which
/// takes one comparison a row to pick, and the loop holds a single copy of `add`.
template <class Batch, class Table>
__device__ void add_each(const Batch& batch, const Table& table) {
#pragma unroll 1
  for (u32 left = batch.present; __any_sync(kWholeWarp, left); left &= 0x7fffffffU >> min(__clz(left), 31)) {
    auto row = batch.rows[0];
#pragma unroll
    for (u32 i = 1; i < Batch::kSize; ++i) {
      if (left >= 1U << i) row = batch.rows[i];
    }
    if (left != 0) table.add(row.key, static_cast<u64>(row.payload));
  }
}

/// Has the block add the rows in `range` to a table. `add_known(batch)` is the table's fast path, which
/// takes out the rows it can; `add(key, sum)` takes any.
template <class Source, class Table>
__device__ void add_rows(const Source& source, RowRange range, const Table& table, bool prefetch) {
  using Batch = GroupBatch<typename Source::Key>;
  constexpr u32 kRowsPerWarp = kWarpSize * Batch::kSize;
  FrequentGroup<typename Source::Key> frequent;
  Batch batch;
  for (u64 tile = first_tile(range); tile < range.end; tile += Batch::tile_rows()) {
    const u64 first = tile + warp_in_block() * kRowsPerWarp;

    if (first >= range.begin && first + kRowsPerWarp <= range.end) {
      load_vectors(batch, source, first);
      batch.present = (1U << Batch::kSize) - 1;
    } else {
      batch.load(source, tile, range);
    }
    // A warp's part of a later tile waits in L2, which takes no registers.
    const u64 ahead = first + Batch::tile_rows();
    if (prefetch && lane() == 0 && ahead + kRowsPerWarp <= range.end)
      prefetch_rows(source, ahead, kRowsPerWarp);
    if (!__any_sync(kWholeWarp, batch.present)) continue;
    frequent.take_from(batch, table);
    table.add_known(batch);
    add_each(batch, table);
  }
  frequent.flush(table);
}

}  // namespace opsweep
