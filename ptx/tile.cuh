#pragma once

#include <type_traits>

#include "ptx/threads.cuh"
#include "ptx/tile.hpp"

namespace opsweep {

/// One thread's share of the rows that its block works on, and which of them are still live.
///
/// The thread has `kRowCount` rows, in runs of `kRunLength` consecutive ones, and a run is loaded at once. A
/// warp's rows are consecutive too: run 0 of each lane, then run 1, and so on.
template <u32 kRowCount, u32 kRunLength = 1>
struct Tile {
  static constexpr u32 kRows = kRowCount;
  static constexpr u32 kRun = kRunLength;
  static constexpr u32 kRuns = kRows / kRun;
  static_assert(kRows <= 64 && kRun <= 16 && kRuns * kRun == kRows);

  /// It has a bit for each of the thread's rows.
  using Mask = std::conditional_t<(kRows > 32), u64, u32>;
  static constexpr Mask kAllRows = ~Mask{0} >> (8 * sizeof(Mask) - kRows);

  u64 first_row = 0;
  Mask live = 0;
  /// Whether all the thread's rows exist, so that it may load a run in which only some are live.
  bool is_whole = false;

  __device__ static u32 block_rows() { return blockDim.x * kRows; }
  /// Where the thread's row `i` lies among the block's.
  __device__ static u32 offset(u32 i) {
    return warp_in_block() * (kWarpSize * kRows) + lane() * kRun + step(i);
  }

  /// The tile of a block whose rows begin at `start`, and all exist.
  __device__ static Tile whole(u64 start) { return {start + offset(0), kAllRows, true}; }

  /// The same, but only the rows in `range` are live.
  __device__ static Tile clipped(u64 start, RowRange range) {
    Tile tile{start + offset(0)};
    const auto from_first_row = [&](u64 bound) -> i32 {
      return bound > tile.first_row ? min(bound - tile.first_row, u64{kWarpSize * kRows}) : 0;
    };
    const i32 begin = from_first_row(range.begin);
    const i32 end = from_first_row(range.end);
#pragma unroll
    for (u32 i = 0; i < kRows; i += kRun) {
      const i32 run = step(i);
      const auto below = [&](i32 bound) { return (1U << min(max(bound - run, 0), i32{kRun})) - 1; };
      tile.live |= Mask{kRun == 1 ? begin <= run && run < end : below(end) & ~below(begin)} << i;
    }
    return tile;
  }

  /// Calls `use` with whichever of the two applies to this thread, so that it is compiled for each. Lanes may
  /// differ in that, so `use` may load but not synchronise.
  template <class Use>
  __device__ static auto with(u64 start, RowRange range, Use use) {
    const Tile tile = whole(start);
    if (tile.first_row >= range.begin && tile.row(kRows - 1) < range.end) return use(tile);
    if (tile.first_row >= range.end) return use(Tile{tile.first_row});
    return use(clipped(start, range));
  }

  __device__ u64 row(u32 i) const { return first_row + step(i); }
  __device__ bool is_live(u32 i) const { return (live >> i & 1) != 0; }
  __device__ u32 live_in_run(u32 run) const { return live >> run * kRun & ((1U << kRun) - 1); }
  __device__ u32 live_rows() const { return kRows > 32 ? __popcll(live) : __popc(live); }
  __device__ void drop(u32 i) { live &= ~(Mask{1} << i); }

  /// Calls `visit(i)` for each live row.
  template <class Visit>
  __device__ void for_each_live(Visit visit) const {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) {
      if (is_live(i)) visit(i);
    }
  }

 private:
  __device__ static constexpr u32 step(u32 i) { return i / kRun * (kWarpSize * kRun) + i % kRun; }
};

/// A tile whose runs are `kVectors` loads of 16 bytes from a column of T.
template <class T, u32 kVectors>
using VectorTile = Tile<kVectors * kRowsPerVector<T>, kRowsPerVector<T>>;

/// Deals the tiles of `rows` rows out to the grid's blocks. All threads of a block call `visit(tile)`
/// together.
template <class Tile, class Visit>
__device__ void for_each_tile(u64 rows, Visit visit) {
  u64 start = u64{blockIdx.x} * Tile::block_rows();
  for (; start + Tile::block_rows() <= rows; start += u64{gridDim.x} * Tile::block_rows())
    visit(Tile::whole(start));
  if (start < rows) visit(Tile::clipped(start, {0, rows}));
}

}  // namespace opsweep
