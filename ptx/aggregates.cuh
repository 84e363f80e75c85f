// Aggregates over the live rows of a tile.
#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/load.cuh"

namespace opsweep {

/// Counts the live rows, and sums `term(i)` over them. It is asked about dead rows too, to spare a branch.
template <u32 kRows, u32 kRun, class Term>
__device__ Totals totals_of(const Tile<kRows, kRun>& tile, Term term) {
  Totals totals{tile.live_rows()};
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) totals.sum += tile.is_live(i) ? term(i) : 0;
  return totals;
}

/// With `warp`, a warp branches around each run in which none of its lanes has a live row.
enum class Skipping : bool { none, warp };

template <Skipping kSkipping>
__device__ bool skips(u32 live_in_run) {
  return kSkipping == Skipping::warp && !any_in_warp(live_in_run != 0);
}

/// Counts the live rows, and sums their signed values.
template <Skipping kSkipping = Skipping::none, u32 kRows, u32 kRun, class T>
__device__ Totals totals_of(const Tile<kRows, kRun>& tile, const Values<T, kRows>& values) {
  // A thread's narrow values cannot overflow 32 bits.
  std::conditional_t<(sizeof(T) < 4), i32, u64> sum = 0;
#pragma unroll
  for (u32 first = 0; first < kRows; first += kRun) {
    if (skips<kSkipping>(tile.live_in_run(first / kRun))) continue;
    if constexpr (sizeof(T) < 4 && kRun * sizeof(T) % 4 == 0) {
      constexpr u32 kPerWord = Values<T, kRows>::kPerWord;
#pragma unroll
      for (u32 i = first; i < first + kRun; i += kPerWord) {
        // The product spreads the rows' bits over bytes, by which a dot product weighs a word of values.
        const auto flags = static_cast<i32>(
            static_cast<u32>(tile.live >> i & ((1U << kPerWord) - 1)) * 0x00204081 & 0x01010101);
        const auto word = static_cast<i32>(values.items[i / kPerWord]);
        sum = sizeof(T) == 1 ? __dp4a(word, flags, sum) : __dp2a_lo(word, flags, sum);
      }
    } else {
#pragma unroll
      for (u32 i = first; i < first + kRun; ++i) sum += tile.is_live(i) ? values[i] : 0;
    }
  }
  return {tile.live_rows(), static_cast<u64>(sum)};
}

/// Adds every thread's totals to `result`, with one pair of global atomics a block. Call it once, last.
__device__ inline void add_block_totals(Totals mine, Totals* result) {
  __shared__ u64 matches[kWarpSize];
  __shared__ u64 sums[kWarpSize];
  mine = {warp_sum(mine.matches), warp_sum(mine.sum)};
  if (lane() == 0) {
    matches[warp_in_block()] = mine.matches;
    sums[warp_in_block()] = mine.sum;
  }
  __syncthreads();
  if (warp_in_block() != 0) return;
  const bool holds_warp = lane() < blockDim.x / kWarpSize;
  mine = {warp_sum(holds_warp ? matches[lane()] : 0), warp_sum(holds_warp ? sums[lane()] : 0)};
  if (lane() == 0 && mine.matches != 0) {
    atomic_add(&result->matches, mine.matches);
    atomic_add(&result->sum, mine.sum);
  }
}

}  // namespace opsweep
