// How blocks share out partitioned rows, and how their threads load them.
#pragma once

#include "operators/partition/rows.hpp"
#include "ptx/bulk_copy.cuh"
#include "ptx/threads.cuh"

namespace opsweep {

template <class T>
__device__ Row<T> load_row(const ColumnRows<T>& source, u64 index) {
  return {__ldcs(&source.keys[index]), __ldcs(&source.payloads[index])};
}
__device__ inline Row<i32> load_row(const PartitionedRows<i32>& source, u64 index) {
  const int2 pair = __ldcs(reinterpret_cast<const int2*>(&source.rows[index]));
  return {pair.x, pair.y};
}
__device__ inline Row<i64> load_row(const PartitionedRows<i64>& source, u64 index) {
  const longlong2 pair = __ldcs(reinterpret_cast<const longlong2*>(&source.rows[index]));
  return {pair.x, pair.y};
}

template <class T>
__device__ void prefetch_rows(const ColumnRows<T>& source, u64 first, u32 rows) {
  prefetch_to_l2(&source.keys[first], rows * sizeof(T));
  prefetch_to_l2(&source.payloads[first], rows * sizeof(T));
}
template <class T>
__device__ void prefetch_rows(const PartitionedRows<T>& source, u64 first, u32 rows) {
  prefetch_to_l2(&source.rows[first], rows * sizeof(Row<T>));
}

/// Where the first tile of a range starts, so that every warp loads whole cache lines.
__device__ inline u64 first_tile(RowRange range) { return range.begin & ~u64{kWarpSize - 1}; }

/// One thread's rows of a tile of `kRows` rows a thread.
template <class T, u32 kRows>
struct RowBatch {
  static constexpr u32 kSize = kRows;
  Row<T> rows[kRows]{};
  u32 present = 0;  ///< A bit a row.

  __device__ static u32 tile_rows() { return blockDim.x * kRows; }
  __device__ static u32 first_row_of_thread() { return warp_in_block() * (kWarpSize * kRows) + lane(); }
  __device__ bool has(u32 i) const { return (present >> i & 1) != 0; }

  /// Loads those rows of the tile that lie in `range`.
  template <class Source>
  __device__ void load(const Source& source, u64 tile, RowRange range) {
    const u64 first = tile + first_row_of_thread();
    if (first >= range.begin && first + (kRows - 1) * kWarpSize < range.end) {
      present = (u64{1} << kRows) - 1;
#pragma unroll
      for (u32 i = 0; i < kRows; ++i) rows[i] = load_row(source, first + i * kWarpSize);
      return;
    }
    present = 0;
    if (first >= range.end) return;
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) {
      if (first + i * kWarpSize - range.begin >= range.size()) continue;
      rows[i] = load_row(source, first + i * kWarpSize);
      present |= 1U << i;
    }
  }
};

/// Gives each block an equal stretch of the work, however unevenly the partitions hold it. A partition's
/// work is a fixed part followed by one unit a row; `work_before(p)` sums it over earlier partitions.
/// Calls `visit(partition, rows)` for the rows of `source` in this block's stretch.
template <class Source, class WorkBefore, class Visit>
__device__ void for_each_share(const Source& source, WorkBefore work_before, Visit visit) {
  const u64 share = round_up<u64>(ceil_div<u64>(work_before(source.partitions()), gridDim.x), kWarpSize);
  const u64 begin = share * blockIdx.x;
  const u64 end = begin + share;

  u32 partition = 0;
  for (u32 step = source.partitions() / 2; step > 0; step /= 2) {
    if (work_before(partition + step) <= begin) partition += step;
  }
  for (; partition < source.partitions(); ++partition) {
    const RowRange rows = source.range(partition);
    const u64 rows_end = work_before(partition + 1);
    const u64 rows_begin = rows_end - rows.size();
    if (rows_begin >= end) return;
    const u64 from = max(begin, rows_begin);
    const u64 to = min(end, rows_end);
    if (from < to)
      visit(partition, RowRange{rows.begin + (from - rows_begin), rows.begin + (to - rows_begin)});
  }
}

}  // namespace opsweep
