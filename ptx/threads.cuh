// Where a thread stands in its launch, and sums over its warp and block.
#pragma once

#include "ptx/atomics.hpp"

namespace opsweep {

constexpr u32 kWarpSize = 32;
constexpr u32 kWholeWarp = 0xffffffff;

__device__ inline u32 lane() { return threadIdx.x % kWarpSize; }
__device__ inline u32 warp_in_block() { return threadIdx.x / kWarpSize; }
__device__ inline u32 lanes_below() { return (1U << lane()) - 1; }
__device__ inline u64 thread_in_grid() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline u64 threads_in_grid() { return u64{gridDim.x} * blockDim.x; }

/// The block's dynamic shared memory, `offset` bytes in.
template <class T>
__device__ T* shared_memory(u32 offset = 0) {
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(reinterpret_cast<char*>(dynamic_shared) + offset);
}

__device__ inline bool any_in_warp(bool holds) { return __any_sync(kWholeWarp, holds) != 0; }

template <class T>
__device__ T warp_sum(T value) {
  for (u32 distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  }
  return value;
}

#if __CUDA_ARCH__ >= 800
__device__ inline u32 warp_sum(u32 value) { return __reduce_add_sync(kWholeWarp, value); }
#endif

template <class T>
__device__ T warp_inclusive_sum(T value) {
  for (u32 distance = 1; distance < kWarpSize; distance *= 2) {
    const T below = __shfl_up_sync(kWholeWarp, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

template <class T>
struct BlockSums {
  T before;  ///< Over the threads below this one.
  T total;
};

/// Holds one barrier. Another must come before the next call with the same T.
template <class T>
__device__ BlockSums<T> block_sums(T value) {
  __shared__ T warp_totals[kWarpSize];
  const T inclusive = warp_inclusive_sum(value);
  if (lane() == kWarpSize - 1) warp_totals[warp_in_block()] = inclusive;
  __syncthreads();
  const T other = lane() < blockDim.x / kWarpSize ? warp_totals[lane()] : 0;
  return {inclusive - value + warp_sum(lane() < warp_in_block() ? other : 0), warp_sum(other)};
}

}  // namespace opsweep
