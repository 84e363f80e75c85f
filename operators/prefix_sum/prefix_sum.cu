#include "operators/prefix_sum/arguments.hpp"
#include "ptx/tile.cuh"
#include "ptx/tile_chain.cuh"

namespace opsweep {
namespace {

/// A worker for `chain_tiles`. A thread holds its vectors back in shared memory that is its own.
template <class T>
class PrefixSummer {
  static constexpr u32 kVectors = kPrefixSumVectorsPerThread;
  using Slice = TileSlice<T, kVectors>;

 public:
  __device__ explicit PrefixSummer(const PrefixSumArguments<T>& arguments) : arguments_(arguments) {}

  __device__ void prefetch(u32 tile) const { Slice::prefetch(arguments_.values, tile); }
  __device__ void load(u32 tile) { slice_.load(arguments_.values, tile); }

  /// Leaves each value replaced by the sum over the warp's earlier rows.
  __device__ T sum_warp(u32 /*tile*/) {
    T in_warp = 0;
#pragma unroll
    for (Vector<T>& vector : slice_.vectors) {
      T mine = 0;
#pragma unroll
      for (const T value : vector.items) mine += value;
      const T inclusive = warp_inclusive_sum(mine);
      T before = in_warp + inclusive - mine;
#pragma unroll
      for (T& item : vector.items) {
        const T value = item;
        item = before;
        before += value;
      }
      in_warp += __shfl_sync(kWholeWarp, inclusive, kWarpSize - 1);
    }
    return in_warp;
  }

  __device__ void hold(T before_warp) {
    before_warp_ = before_warp;
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) held(i) = slice_.vectors[i];
  }

  __device__ void finish(u32 tile, u64 before, T /*sum*/) const {
    const u64 rows = arguments_.values.size();
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) {
      Vector<T> vector = held(i);
#pragma unroll
      for (T& item : vector.items) item += static_cast<T>(before) + before_warp_;
      const u64 row = Slice::first_row(tile) + Slice::offset(i);
      if (row + Vector<T>::kSize <= rows) {
        *reinterpret_cast<Vector<T>*>(&arguments_.sums[row]) = vector;
        continue;
      }
#pragma unroll
      for (u32 j = 0; j < Vector<T>::kSize; ++j) {
        if (row + j < rows) arguments_.sums[row + j] = vector.items[j];
      }
    }
  }

 private:
  __device__ static Vector<T>& held(u32 i) { return *shared_memory<Vector<T>>(Slice::offset(i) * sizeof(T)); }

  const PrefixSumArguments<T>& arguments_;
  Slice slice_;
  T before_warp_ = 0;
};

template <class T>
__device__ void prefix_sum(const PrefixSumArguments<T>& arguments) {
  PrefixSummer<T> summer(arguments);
  chain_tiles<T>(arguments.chain, summer);
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kMostPrefixSumThreads,
                                             kResidentChainThreads / kMostPrefixSumThreads)
    prefix_sum_4(const __grid_constant__ PrefixSumArguments<u32> arguments) {
  prefix_sum(arguments);
}
extern "C" __global__ void __launch_bounds__(kMostPrefixSumThreads,
                                             kResidentChainThreads / kMostPrefixSumThreads)
    prefix_sum_8(const __grid_constant__ PrefixSumArguments<u64> arguments) {
  prefix_sum(arguments);
}

}  // namespace opsweep
