#include "operators/scan/matching.cuh"
#include "operators/tpch_q6/arguments.hpp"
#include "ptx/totals.cuh"

namespace opsweep {
namespace {

constexpr u32 kVectors = kQ6VectorsPerThread;
using Slice = TileSlice<i32, kVectors>;

/// One thread's rows of a tile, and which of them are still in the running.
template <bool kBranching, bool kFullTile>
class Candidates {
 public:
  __device__ Candidates(LaunchableSpan<const i32> column, u32 tile) : first_row_(Slice::first_row(tile)) {
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) bits_[i] = kFullTile ? 0xf : present_bits(column, row(i));
  }

  __device__ Slice load(LaunchableSpan<const i32> column) const {
    Slice slice{};
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) {
      if (kBranching && bits_[i] == 0) continue;
      slice.vectors[i] = kFullTile ? load_once(column.get() + row(i)) : load_padded(column, row(i));
    }
    return slice;
  }

  __device__ void keep(const Slice& slice, ValueRange<i32> range) {
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) bits_[i] &= match_bits(slice, i, range);
  }

  __device__ Totals revenue(const Slice& prices, const Slice& discounts) const {
    Totals totals;
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) {
      totals.matches += __popc(bits_[i]);
#pragma unroll
      for (u32 j = 0; j < Vector<i32>::kSize; ++j) {
        const i32 discount = (bits_[i] >> j & 1) != 0 ? discounts.vectors[i].items[j] : 0;
        totals.sum += i64{prices.vectors[i].items[j]} * discount;
      }
    }
    return totals;
  }

 private:
  __device__ u64 row(u32 i) const { return first_row_ + Slice::offset(i); }

  u64 first_row_;
  u32 bits_[kVectors];
};

template <bool kBranching, bool kFullTile>
__device__ Totals revenue_of_tile(const Q6Arguments& arguments, u32 tile) {
  Candidates<kBranching, kFullTile> rows(arguments.ship_dates, tile);
  rows.keep(rows.load(arguments.ship_dates), arguments.conditions.ship_date);
  const Slice discounts = rows.load(arguments.discounts);
  rows.keep(discounts, arguments.conditions.discount);
  rows.keep(rows.load(arguments.quantities), arguments.conditions.quantity);
  return rows.revenue(rows.load(arguments.prices), discounts);
}

template <bool kBranching>
__device__ void q6(const Q6Arguments& arguments) {
  const u64 rows = arguments.ship_dates.size();
  Totals totals;
  u32 tile = blockIdx.x;
  for (; Slice::is_full(rows, tile); tile += gridDim.x)
    totals += revenue_of_tile<kBranching, true>(arguments, tile);
  if (Slice::first_row(tile) < rows) totals += revenue_of_tile<kBranching, false>(arguments, tile);
  add_block_totals(totals, arguments.totals.get());
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kQ6Block) q6_predicated(Q6Arguments arguments) {
  q6<false>(arguments);
}
extern "C" __global__ void __launch_bounds__(kQ6Block) q6_branching(Q6Arguments arguments) {
  q6<true>(arguments);
}

}  // namespace opsweep
