// The Star Schema Benchmark's query 1.1 by hand. Like many papers' kernels, it spares the join by reading the
// year from the date's key.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

__constant__ Module opsweep_query_v2{.reads_packed = true, .skips_bytes = true};

// The columns of the large table that the query reads, by the alphabet.
enum { lo_discount, lo_extendedprice, lo_orderdate, lo_quantity };

namespace buffers {
__constant__ Buffer totals{.bytes = sizeof(Totals), .is_cleared = true};
}

namespace launches {
__constant__ Launch step1_scan{.each_chunk_of = "lineorder"};
__constant__ Launch step2_answer{.grid = 1, .block = 1};
}  // namespace launches

__global__ void step1_scan(const __grid_constant__ Query query) {
  using LineTile = Tile<8, 4>;
  const auto& lineorder = query.tables[0];
  Totals revenue;
  for_each_tile<LineTile>(lineorder.rows, [&](LineTile tile) {
    keep(tile, load(tile, lineorder.column<i32>(lo_orderdate)), Between<i32>{19930101, 19931231});
    const auto discounts = load(tile, lineorder.column<i32>(lo_discount));
    keep(tile, discounts, Between<i32>{1, 3});
    keep(tile, load(tile, lineorder.column<i32>(lo_quantity)), Between<i32>{0, 24});
    const auto prices = load(tile, lineorder.column<i32>(lo_extendedprice));
    revenue += totals_of(tile, [&](u32 i) { return i64{prices[i]} * discounts[i]; });
  });
  add_block_totals(revenue, buffers::totals.as<Totals>());
}

__global__ void step2_answer(const __grid_constant__ Query query) {
  const Totals revenue = *buffers::totals.as<Totals>();
  if (revenue.matches == 0) return;
  *query.groups = 1;
  query.out_cells[0] = revenue.sum;
}
