// Where the live rows of a tile end up, when they are not aggregated.
#pragma once

#include "ptx/aggregates.cuh"

namespace opsweep {

/// Where this warp's `rows` go, after `*count` earlier ones. The block takes its room with one atomic, as one
/// a warp would be too many for one address.
template <class Count>
__device__ u64 reserve_for_warp(Count rows, u64* count) {
  __shared__ Count counts[kWarpSize];
  __shared__ u64 firsts[kWarpSize];
  if (lane() == 0) counts[warp_in_block()] = rows;
  __syncthreads();
  if (warp_in_block() == 0) {
    const Count mine = lane() < blockDim.x / kWarpSize ? counts[lane()] : 0;
    const Count through_mine = warp_inclusive_sum(mine);
    const u64 first = lane() == kWarpSize - 1 && through_mine != 0 ? atomic_add(count, through_mine) : 0;
    firsts[lane()] = __shfl_sync(kWholeWarp, first, kWarpSize - 1) + through_mine - mine;
  }
  __syncthreads();
  return firsts[warp_in_block()];
}

/// Where a thread's rows go in an output.
template <u32 kRows>
struct Positions {
  u64 of_warp;
  u32 ranks[kRows];

  __device__ u64 operator[](u32 i) const { return of_warp + ranks[i]; }
};

/// Gives the live rows the next positions of an output, in no order. `*count` also counts the rows beyond
/// `capacity`, which are dropped. The whole block must call it.
template <u32 kRows, u32 kRun>
__device__ Positions<kRows> reserve(Tile<kRows, kRun>& tile, u64* count, u64 capacity) {
  Positions<kRows> positions;
  u32 rows = 0;
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) {
    const u32 lanes = __ballot_sync(kWholeWarp, tile.is_live(i));
    positions.ranks[i] = rows + __popc(lanes & lanes_below());
    rows += __popc(lanes);
  }
  positions.of_warp = reserve_for_warp(rows, count);
  if (positions.of_warp + rows > capacity) tile.live = 0;
  return positions;
}

/// As `reserve`, and calls `write(position, i)` for each row that has room.
template <u32 kRows, u32 kRun, class Write>
__device__ void append(Tile<kRows, kRun> tile, u64* count, u64 capacity, Write write) {
  const Positions<kRows> positions = reserve(tile, count, capacity);
  tile.for_each_live([&](u32 i) { write(positions[i], i); });
}

/// Writes whether each row is live: row r is bit r % 32 of word r / 32. Of a bitmap for `rows` rows, the last
/// word's spare bits are zero. The whole warp must call it.
template <Skipping kSkipping = Skipping::none, u32 kRows, u32 kRun>
__device__ void write_bitmap(const Tile<kRows, kRun>& tile, u32* words, u64 rows) {
  constexpr u32 kRuns = kRows / kRun;
  constexpr u32 kLanesPerWord = 32 / kRun;
  const u32 place = lane() % kLanesPerWord;
  // The lanes that share a word take turns to keep it, so that a warp stores whole sectors.
  u32 kept[ceil_div(kRuns, kLanesPerWord)]{};
#pragma unroll
  for (u32 run = 0; run < kRuns; ++run) {
    if (skips<kSkipping>(tile.live_in_run(run))) continue;
    u32 word = tile.live_in_run(run) << place * kRun;
#pragma unroll
    for (u32 distance = 1; distance < kLanesPerWord; distance *= 2)
      word |= __shfl_xor_sync(kWholeWarp, word, distance);
    if (place == run % kLanesPerWord) kept[run / kLanesPerWord] = word;
  }
#pragma unroll
  for (u32 run = 0; run < kRuns; run += kLanesPerWord) {
    const u64 index = (tile.first_row + (run + place) * (kWarpSize * kRun)) / 32;
    if (run + place < kRuns && 32 * index < rows) words[index] = kept[run / kLanesPerWord];
  }
}

}  // namespace opsweep
