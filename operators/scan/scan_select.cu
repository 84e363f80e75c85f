// The outputs that list the matches. A tile's matches are packed in shared memory and written in one run.
#include "operators/scan/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/filter.cuh"
#include "ptx/packed/load.cuh"
#include "ptx/tile_chain.cuh"

namespace opsweep {
namespace {

/// A worker for `chain_tiles`.
template <bool kIsPacked, class T, class Selected>
class Selector {
  static constexpr u32 kVectors = kSelectVectorsPerThread<T>;

  static constexpr bool kRowIds = std::is_same_v<Selected, SelectedRowIds>;
  using Rows = VectorTile<T, kVectors>;
  using Staged = typename Selected::Staged;
  /// A field for each of a thread's vectors, so that one sum over the warp ranks them all.
  using Counts = std::conditional_t<sizeof(T) == 2, u64, u32>;
  static constexpr u32 kFieldBits = 8 * sizeof(Counts) / kVectors;
  static_assert(kWarpSize * Rows::kRun < 1U << kFieldBits, "a field must hold the matches of a whole warp");

 public:
  __device__ explicit Selector(const SelectArguments<T, Selected>& arguments) : arguments_(arguments) {}

  /// Only while tiles take long to write: otherwise it costs more than it saves.
  __device__ void prefetch(u32 tile) const {
    if (!kIsPacked && last_matches_ > Rows::block_rows() / 4)
      prefetch_tile<Rows>(arguments_.filter.column, start_of(tile));
  }

  __device__ void load(u32 tile) {
    const auto column = arguments_.filter.template values<kIsPacked>();
    Rows::with(start_of(tile), {0, arguments_.filter.column.size()}, [&](const Rows& rows) {
      rows_ = rows;
      values_ = opsweep::load(rows, column);
    });
  }

  __device__ u32 sum_warp() {
    keep(rows_, values_, arguments_.filter.range);
    Counts mine = 0;
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i)
      mine |= static_cast<Counts>(__popc(rows_.live_in_run(i))) << i * kFieldBits;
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
      for (u32 row = i * Rows::kRun; row < (i + 1) * Rows::kRun; ++row) {
        if (rows_.is_live(row)) *next++ = kRowIds ? Rows::offset(row) : values_[row];
      }
      before += field(in_warp_, i);
    }
  }

  __device__ void finish(u32 tile, u64 before, u32 matches) {
    last_matches_ = matches;
    using Item = typename Selected::Item;
    const u64 first_row = kRowIds ? arguments_.first_row + start_of(tile) : 0;
    Item* output = arguments_.output.get() + before;
    // Starting below the run makes each warp's store an aligned one.
    u32 i = threadIdx.x - static_cast<u32>(before % kWarpSize);
    if (i > threadIdx.x) i += blockDim.x;
#pragma unroll 4
    for (; i < matches; i += blockDim.x)
      output[i] = static_cast<Item>(first_row + shared_memory<Staged>()[i]);
  }

 private:
  __device__ static u64 start_of(u32 tile) { return u64{tile} * Rows::block_rows(); }

  __device__ static u32 field(Counts counts, u32 i) {
    return counts >> i * kFieldBits & ((1U << kFieldBits) - 1);
  }

  const SelectArguments<T, Selected>& arguments_;
  Rows rows_;
  Values<T, Rows::kRows> values_;
  Counts in_lanes_below_ = 0;
  Counts in_warp_ = 0;
  u32 last_matches_ = 0;
};

template <bool kIsPacked, class T, class Selected>
__device__ void select_in_order(const SelectArguments<T, Selected>& arguments) {
  Selector<kIsPacked, T, Selected> selector(arguments);
  chain_tiles<u32>(arguments.chain, selector);
}

/// A block takes one tile, and reserves room for its matches with one atomic.
template <bool kIsPacked, class T, class Selected>
__device__ void select_in_any_order(const SelectArguments<T, Selected>& arguments) {
  __shared__ u32 warp_matches[kWarpSize];
  __shared__ u64 before;
  Selector<kIsPacked, T, Selected> selector(arguments);
  selector.load(blockIdx.x);
  const u32 mine = selector.sum_warp();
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

template <class T>
using ValueArguments = SelectArguments<T, SelectedValues<T>>;
template <class T>
using RowIdArguments = SelectArguments<T, SelectedRowIds>;

#define OPSWEEP_BOUNDS __launch_bounds__(kMaxScanThreads, kResidentChainThreads / kMaxScanThreads)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_SELECT(name, Arguments, select)                                \
  OPSWEEP_ENTRIES_OF_ANY_WIDTH(name, OPSWEEP_BOUNDS, Arguments, select<false>) \
  OPSWEEP_ENTRIES_OF_ANY_WIDTH(name##_packed, OPSWEEP_BOUNDS, Arguments, select<true>)
// NOLINTEND(bugprone-macro-parentheses)
OPSWEEP_SELECT(values, ValueArguments<T>, select_in_order)
OPSWEEP_SELECT(row_ids, RowIdArguments<T>, select_in_order)
OPSWEEP_SELECT(values_unordered, ValueArguments<T>, select_in_any_order)

}  // namespace opsweep
