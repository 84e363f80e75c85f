#pragma once

#include "ptx/threads.cuh"
#include "ptx/totals.hpp"

namespace opsweep {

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
