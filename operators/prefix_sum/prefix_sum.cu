#include "operators/prefix_sum/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/load.cuh"
#include "ptx/tile_chain.cuh"

namespace opsweep {
namespace {

/// A worker for `chain_tiles`. A thread holds its values back in shared memory that is its own.
template <class T>
class PrefixSummer {
  using Rows = VectorTile<T, kPrefixSumVectorsPerThread>;
  using Sums = Values<T, Rows::kRows>;

 public:
  __device__ explicit PrefixSummer(const PrefixSumArguments<T>& arguments) : arguments_(arguments) {}

  __device__ void prefetch(u32 tile) const { prefetch_tile<Rows>(arguments_.values, start_of(tile)); }

  __device__ void load(u32 tile) {
    sums_ = Rows::with(start_of(tile), all_rows(),
                       [&](const Rows& rows) { return opsweep::load(rows, arguments_.values); });
  }

  /// Leaves each value replaced by the sum over the warp's earlier rows.
  __device__ T sum_warp() {
    T in_warp = 0;
#pragma unroll
    for (u32 first = 0; first < Rows::kRows; first += Rows::kRun) {
      T mine = 0;
#pragma unroll
      for (u32 i = first; i < first + Rows::kRun; ++i) mine += sums_[i];
      const T inclusive = warp_inclusive_sum(mine);
      T before = in_warp + inclusive - mine;
#pragma unroll
      for (u32 i = first; i < first + Rows::kRun; ++i) {
        const T value = sums_[i];
        sums_.set(i, before);
        before += value;
      }
      in_warp += __shfl_sync(kWholeWarp, inclusive, kWarpSize - 1);
    }
    return in_warp;
  }

  __device__ void hold(T before_warp) {
    before_warp_ = before_warp;
    store(Rows::whole(0), shared_memory<T>(), sums_);
  }

  __device__ void finish(u32 tile, u64 before, T /*sum*/) const {
    // Run by run, since the next tile's values take the registers.
    using Run = Tile<Rows::kRun, Rows::kRun>;
#pragma unroll
    for (u32 first = 0; first < Rows::kRows; first += Rows::kRun) {
      const uint4 held = *shared_memory<uint4>(Rows::offset(first) * sizeof(T));
      Values<T, Rows::kRun> sums;
      memcpy(&sums, &held, sizeof held);
#pragma unroll
      for (T& sum : sums.items) sum += static_cast<T>(before) + before_warp_;
      const u64 start = start_of(tile) + Rows::offset(first) - Run::offset(0);
      Run::with(start, all_rows(), [&](const Run& run) { store(run, arguments_.sums.get(), sums); });
    }
  }

 private:
  __device__ static u64 start_of(u32 tile) { return u64{tile} * Rows::block_rows(); }
  __device__ RowRange all_rows() const { return {0, arguments_.values.size()}; }

  const PrefixSumArguments<T>& arguments_;
  Sums sums_;
  T before_warp_ = 0;
};

template <class T>
__device__ void prefix_sum(const PrefixSumArguments<T>& arguments) {
  PrefixSummer<T> summer(arguments);
  chain_tiles<T>(arguments.chain, summer);
}

}  // namespace

OPSWEEP_ENTRIES(prefix_sum,
                __launch_bounds__(kMaxPrefixSumThreads, kResidentChainThreads / kMaxPrefixSumThreads),
                PrefixSumArguments<std::make_unsigned_t<T>>, prefix_sum)

}  // namespace opsweep
