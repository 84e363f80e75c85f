// A scan that counts the matches of each chunk and then writes them, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

#ifndef ROWS_PER_THREAD  // The experiment sweeps it.
#define ROWS_PER_THREAD 4
#endif

__constant__ Module opsweep_scan_v2{.reads_packed = true};

// Each block takes the same stretch of a chunk in both steps.
constexpr u32 kBlocks = 2048;

namespace buffers {
__constant__ Buffer matches_by_block{.bytes = kBlocks * sizeof(u64)};
}

namespace launches {
__constant__ Launch step1_count{.each_chunk_of = "input", .grid = kBlocks};
__constant__ Launch step2_write{.each_chunk_of = "input", .grid = kBlocks};
}  // namespace launches

// A thread's rows are consecutive, so the threads' matches are in order.
using ScanTile = Tile<ROWS_PER_THREAD, ROWS_PER_THREAD>;

// Calls visit(tile, values) for each tile of the block's stretch, with only the matches live.
template <class Visit>
__device__ void for_each_filtered_tile(const Scan& scan, Visit visit) {
  const u64 step = ScanTile::block_rows();
  const u64 stretch = round_up(ceil_div<u64>(scan.input.rows, kBlocks), step);
  const u64 end = min((blockIdx.x + 1) * stretch, scan.input.rows);
  for (u64 start = blockIdx.x * stretch; start < end; start += step) {
    ScanTile tile = start + step <= end ? ScanTile::whole(start) : ScanTile::clipped(start, {0, end});
    const auto values = load(tile, scan.input.column(0));
    keep(tile, values, Between<Int>::clipped(scan.low, scan.high));
    visit(tile, values);
  }
}

__global__ void step1_count(Scan scan) {
  Totals totals;
  for_each_filtered_tile(scan, [&](const ScanTile& tile, const auto& values) {
    totals += totals_of(tile, values);
    if (scan.out_bitmap != nullptr)
      write_bitmap(tile, scan.out_bitmap + scan.input.first_row / 32, scan.input.rows);
  });
  const u64 matches = block_sums(totals.matches).total;
  if (threadIdx.x == 0) buffers::matches_by_block.as<u64>()[blockIdx.x] = matches;
  add_block_totals(totals, scan.totals);
}

__global__ void step2_write(Scan scan) {
  if (scan.out_values == nullptr && scan.out_row_ids == nullptr) return;
  u64 from_here_on = 0;
  for (u32 block = blockIdx.x + threadIdx.x; block < kBlocks; block += blockDim.x)
    from_here_on += buffers::matches_by_block.as<u64>()[block];
  u64 next = scan.totals->matches - block_sums(from_here_on).total;
  for_each_filtered_tile(scan, [&](const ScanTile& tile, const auto& values) {
    const auto [before, in_tile] = block_sums(tile.live_rows());
    u64 out = next + before;
    tile.for_each_live([&](u32 i) {
      if (scan.out_values != nullptr) scan.out_values[out] = values[i];
      if (scan.out_row_ids != nullptr) scan.out_row_ids[out] = scan.input.first_row + tile.row(i);
      ++out;
    });
    next += in_tile;
    __syncthreads();  // block_sums is about to use its shared memory again.
  });
}
