// The outputs that list the matches. A tile's matches are packed in shared memory and written in one run.
#include "operators/scan/matching.cuh"
#include "ptx/tile_chain.cuh"

namespace opsweep {
namespace {

/// A worker for `chain_tiles`.
template <class T, class Selected>
class Selector {
  static constexpr u32 kVectors = kSelectVectorsPerThread<T>;
  static constexpr u32 kSize = Vector<T>::kSize;
  static constexpr bool kRowIds = std::is_same_v<Selected, SelectedRowIds>;
  using Slice = TileSlice<T, kVectors>;
  using Staged = typename Selected::Staged;
  /// A field for each of a thread's vectors, so that one sum over the warp ranks them all.
  using Counts = std::conditional_t<sizeof(T) == 2, u64, u32>;
  static constexpr u32 kFieldBits = 8 * sizeof(Counts) / kVectors;
  static_assert(kWarpSize * kSize < 1U << kFieldBits, "a field must hold the matches of a whole warp");

 public:
  __device__ explicit Selector(const SelectArguments<T, Selected>& arguments) : arguments_(arguments) {}

  /// Only while tiles take long to write: otherwise it costs more than it saves.
  __device__ void prefetch(u32 tile) const {
    if (last_matches_ > Slice::rows() / 4) Slice::prefetch(arguments_.filter.column, tile);
  }
  __device__ void load(u32 tile) { slice_.load(arguments_.filter.column, tile); }

  __device__ u32 sum_warp(u32 tile) {
    const auto& [column, range] = arguments_.filter;
    const bool full = Slice::is_full(column.size(), tile);
    Counts mine = 0;
    matches_ = 0;
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) {
      u32 bits = match_bits(slice_, i, range);
      if (!full) bits &= present_bits(column, Slice::first_row(tile) + Slice::offset(i));
      matches_ |= bits << i * kSize;
      mine |= static_cast<Counts>(__popc(bits)) << i * kFieldBits;
    }
    const Counts inclusive = warp_inclusive_sum(mine);
    in_lanes_below_ = inclusive - mine;
    in_warp_ = __shfl_sync(kWholeWarp, inclusive, kWarpSize - 1);
    u32 total = 0;
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) total += field(in_warp_, i);
    return total;
  }

  __device__ void hold(u32 before_warp) const {
    __syncthreads();
    pack(before_warp);
  }

  __device__ void pack(u32 before) const {
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) {
      if (arguments_.branching && field(in_warp_, i) == 0) continue;
      Staged* next = shared_memory<Staged>() + before + field(in_lanes_below_, i);
#pragma unroll
      for (u32 j = 0; j < kSize; ++j) {
        if ((matches_ >> (i * kSize + j) & 1) == 0) continue;
        *next++ = kRowIds ? Slice::offset(i) + j : slice_.value(i, j);
      }
      before += field(in_warp_, i);
    }
  }

  __device__ void finish(u32 tile, u64 before, u32 matches) {
    last_matches_ = matches;
    using Item = typename Selected::Item;
    const u64 first_row = kRowIds ? arguments_.first_row + Slice::first_row(tile) : 0;
    Item* output = arguments_.output.get() + before;
    // Starting below the run makes each warp's store an aligned one.
    u32 i = threadIdx.x - static_cast<u32>(before % kWarpSize);
    if (i > threadIdx.x) i += blockDim.x;
#pragma unroll 4
    for (; i < matches; i += blockDim.x)
      output[i] = static_cast<Item>(first_row + shared_memory<Staged>()[i]);
  }

 private:
  __device__ static u32 field(Counts counts, u32 i) {
    return counts >> i * kFieldBits & ((1U << kFieldBits) - 1);
  }

  const SelectArguments<T, Selected>& arguments_;
  Slice slice_;
  u32 matches_ = 0;  ///< A bit a row.
  Counts in_lanes_below_ = 0;
  Counts in_warp_ = 0;
  u32 last_matches_ = 0;
};

template <class T, class Selected>
__device__ void select_in_order(const SelectArguments<T, Selected>& arguments) {
  Selector<T, Selected> selector(arguments);
  chain_tiles<u32>(arguments.chain, selector);
}

/// A block takes one tile, and reserves room for its matches with one atomic.
template <class T, class Selected>
__device__ void select_in_any_order(const SelectArguments<T, Selected>& arguments) {
  __shared__ u32 warp_matches[kWarpSize];
  __shared__ u64 before;
  Selector<T, Selected> selector(arguments);
  selector.load(blockIdx.x);
  const u32 mine = selector.sum_warp(blockIdx.x);
  if (lane() == 0) warp_matches[warp_in_block()] = mine;
  __syncthreads();
  const u32 other = lane() < blockDim.x / kWarpSize ? warp_matches[lane()] : 0;
  const u32 matches = warp_sum(other);
  if (matches == 0) return;
  const u64 reserved = threadIdx.x == 0 ? atomic_add(arguments.chain.total.get(), matches) : 0;
  selector.pack(warp_sum(lane() < warp_in_block() ? other : 0));
  if (threadIdx.x == 0) before = reserved;
  __syncthreads();
  selector.finish(blockIdx.x, before, matches);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define OPSWEEP_ENTRY(name, select, T, Selected)                                                           \
  extern "C" __global__ void __launch_bounds__(kMostScanThreads, kResidentChainThreads / kMostScanThreads) \
      name(const __grid_constant__ SelectArguments<T, Selected> arguments) {                               \
    select(arguments);                                                                                     \
  }

#define OPSWEEP_SELECTIONS(bytes, T)                                   \
  OPSWEEP_ENTRY(values_##bytes, select_in_order, T, SelectedValues<T>) \
  OPSWEEP_ENTRY(row_ids_##bytes, select_in_order, T, SelectedRowIds)   \
  OPSWEEP_ENTRY(values_unordered_##bytes, select_in_any_order, T, SelectedValues<T>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_SELECTIONS(1, std::int8_t)
OPSWEEP_SELECTIONS(2, std::int16_t)
OPSWEEP_SELECTIONS(4, i32)
OPSWEEP_SELECTIONS(8, i64)

}  // namespace opsweep
