// How blocks share out rows of a key and a payload, and how their threads load them.
#pragma once

#include "operators/common/pairs.hpp"
#include "ptx/load.cuh"

namespace opsweep {

/// A tile with the key and the payload of each of its rows. A dead row holds any that it had before.
template <class T, u32 kRows, u32 kRun = 1, class P = T>
struct PairTile : Tile<kRows, kRun> {
  using Rows = Tile<kRows, kRun>;
  static constexpr bool kHasPayloads = kPayloadBytes<P> != 0;

  Values<T, kRows> keys{};
  Values<std::conditional_t<kHasPayloads, P, T>, kRows> payloads{};

  /// Takes those rows of the block's tile at `start` that lie in `range`. Loading in place spares copies that
  /// would wait for the loads.
  template <class Source>
  __device__ void load_at(const Source& source, u64 start, RowRange range) {
    Rows::with(start, range, [&](const Rows& rows) {
      static_cast<Rows&>(*this) = rows;
      if (rows.is_whole) return read_whole(source);
      rows.for_each_live([&](u32 i) { set(i, source.pair(rows.row(i))); });
    });
  }

  __device__ Pair<T, P> pair(u32 i) const {
    Pair<T, P> row{keys[i]};
    if constexpr (kHasPayloads) row.payload = payloads[i];
    return row;
  }

  __device__ void scramble_keys() {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) keys.set(i, static_cast<T>(scrambled(keys[i])));
  }

 private:
  __device__ void set(u32 i, Pair<T, P> pair) {
    keys.set(i, pair.key);
    if constexpr (kHasPayloads) payloads.set(i, pair.payload);
  }

  template <class Source>
  __device__ void read_whole(const Source& source) {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) set(i, source.pair(this->row(i)));
  }

  __device__ void read_whole(const ColumnRows<T, P>& source) {
    keys = load(*this, source.keys.get());
    if constexpr (kHasPayloads) payloads = load(*this, source.payloads.get());
  }

  __device__ void read_whole(const PartitionedRows<T, P>& source) {
    const auto pairs = load(*this, source.rows.get());
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) set(i, pairs[i]);
  }
};

/// A PairTile whose runs are 16 bytes of the source, for kernels that do not care which lane gets which row.
template <class Source, u32 kRows>
using VectorPairTile =
    PairTile<typename Source::Key, kRows, kRowsPerVector<typename Source::Item>, typename Source::Payload>;

template <class T, class P>
__device__ void prefetch_rows(const ColumnRows<T, P>& source, u64 first, u32 rows) {
  prefetch_to_l2(&source.keys[first], rows * sizeof(T));
  if constexpr (kPayloadBytes<P> != 0) prefetch_to_l2(&source.payloads[first], rows * sizeof(P));
}
template <class T, class P>
__device__ void prefetch_rows(const PartitionedRows<T, P>& source, u64 first, u32 rows) {
  prefetch_to_l2(&source.rows[first], rows * sizeof(Pair<T, P>));
}

/// Where the first tile of a range starts, so that every warp loads whole cache lines.
__device__ inline u64 first_tile(RowRange range) { return range.begin & ~u64{kWarpSize - 1}; }

/// Calls `visit` for the tiles at `first`, `first + step`, ... of a range, with the next one's loads in
/// flight. `before_first` runs while the first loads are.
template <class Tile, class Source, class BeforeFirst, class Visit>
__device__ void for_each_pair_tile(const Source& source, RowRange range, u64 first, u64 step,
                                   BeforeFirst before_first, Visit visit) {
  Tile next;
  next.load_at(source, first, range);
  before_first();
  for (u64 start = first; start < range.end; start += step) {
    const Tile tile = next;
    // Lanes that a search has parted would stay apart, and each would cross the link for its own few bytes.
    __syncwarp();
    next.load_at(source, start + step, range);
    visit(tile);
  }
}

/// The same, with the range's tiles dealt out to the grid's blocks.
template <class Tile, class Source, class Visit>
__device__ void for_each_pair_tile(const Source& source, RowRange range, Visit visit) {
  for_each_pair_tile<Tile>(
      source, range, first_tile(range) + u64{blockIdx.x} * Tile::block_rows(),
      u64{gridDim.x} * Tile::block_rows(), [] {}, visit);
}

/// Gives each block an equal stretch of the work, however unevenly the partitions hold it. A partition's
/// work is a fixed part followed by one unit a row; `work_before(p)` sums it over earlier partitions.
/// Calls `visit(partition, rows)` for the rows of `source` in this block's stretch.
template <class Source, class WorkBefore, class Visit>
__device__ void for_each_share(const Source& source, WorkBefore work_before, Visit visit) {
  const u64 share = round_up<u64>(ceil_div<u64>(work_before(source.partitions()), gridDim.x), kWarpSize);
  const u64 begin = share * blockIdx.x;
  const u64 end = begin + share;

  const auto partition_at = [&](u64 work) {
    u32 partition = 0;
    for (u32 step = source.partitions() / 2; step > 0; step /= 2) {
      if (work_before(partition + step) <= work) partition += step;
    }
    return partition;
  };
  for (u32 partition = partition_at(begin); partition < source.partitions(); ++partition) {
    const RowRange rows = source.range(partition);
    const u64 rows_end = work_before(partition + 1);
    const u64 rows_begin = rows_end - rows.size();
    if (rows_begin >= end) return;
    // Few keys leave thousands of partitions empty, which would take long to step through.
    if (rows.size() == 0 && work_before(partition) == rows_end)
      partition = max(partition + 1, partition_at(rows_end)) - 1;
    const u64 from = max(begin, rows_begin);
    const u64 to = min(end, rows_end);
    if (from < to)
      visit(partition, RowRange{rows.begin + (from - rows_begin), rows.begin + (to - rows_begin)});
  }
}

}  // namespace opsweep
