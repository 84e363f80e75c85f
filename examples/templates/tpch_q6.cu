// TPC-H query 6, which reads a later column only where a row is left, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

#ifndef ROWS_PER_THREAD  // The experiment sweeps it.
#define ROWS_PER_THREAD 8
#endif

__constant__ Module opsweep_tpch_q6_v2{.reads_packed = true, .skips_bytes = true};

namespace launches {
__constant__ Launch step1_query{.each_chunk_of = "input"};
}

__global__ void step1_query(TpchQ6 job) {
  using LineTile = Tile<ROWS_PER_THREAD, 4>;
  Totals revenue;
  for_each_tile<LineTile>(job.input.rows, [&](LineTile tile) {
    keep(tile, load(tile, job.input.column<i32>(0)), job.ship_date);
    const auto discounts = load(tile, job.input.column<i32>(1));
    keep(tile, discounts, job.discount);
    keep(tile, load(tile, job.input.column<i32>(2)), job.quantity);
    const auto prices = load(tile, job.input.column<i32>(3));
    revenue += totals_of(tile, [&](u32 i) { return i64{prices[i]} * discounts[i]; });
  });
  add_block_totals(revenue, job.totals);
}
