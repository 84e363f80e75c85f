#include "operators/tpch_q6/arguments.hpp"
#include "ptx/aggregates.cuh"
#include "ptx/filter.cuh"

namespace opsweep {
namespace {

using Q6Tile = VectorTile<i32, kQ6VectorsPerThread>;

template <Loading kLoading>
__device__ void q6(const Q6Arguments& lineitem) {
  const Q6Conditions& where = lineitem.conditions;
  Totals revenue;
  for_each_tile<Q6Tile>(lineitem.ship_dates.size(), [&](Q6Tile tile) {
    keep(tile, load<kLoading>(tile, lineitem.ship_dates), where.ship_date);
    const auto discounts = load<kLoading>(tile, lineitem.discounts);
    keep(tile, discounts, where.discount);
    keep(tile, load<kLoading>(tile, lineitem.quantities), where.quantity);
    const auto prices = load<kLoading>(tile, lineitem.prices);
    revenue += totals_of(tile, [&](u32 i) { return i64{prices[i]} * discounts[i]; });
  });
  add_block_totals(revenue, lineitem.totals.get());
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kQ6Block) q6_predicated(Q6Arguments arguments) {
  q6<Loading::eager>(arguments);
}

extern "C" __global__ void __launch_bounds__(kQ6Block) q6_branching(Q6Arguments arguments) {
  q6<Loading::lazy>(arguments);
}

}  // namespace opsweep
