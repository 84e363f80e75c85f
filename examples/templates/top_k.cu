// A top-k that finds its least key bit by bit, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include <cooperative_groups.h>

#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

__constant__ Module opsweep_top_k_v2{};

constexpr u32 kBits = 8 * sizeof(Int);

struct Counts {
  u64 at_least[kBits];  // For each bit's candidate.
  u64 greater;          // The rows that have been written, of each kind.
  u64 tied;
};

namespace buffers {
__constant__ Buffer counts{.bytes = sizeof(Counts), .is_cleared = true};
}

namespace launches {
__constant__ Launch step1_select{.is_cooperative = true};
}

__global__ void step1_select(TopK job) {
  const auto grid = cooperative_groups::this_grid();
  const auto keys = job.input.column(0);
  Counts& counts = *buffers::counts.as<Counts>();
  const auto for_each_row = [&](auto visit) {
    // With the sign flipped, keys are in the order of their bits.
    for (u64 row = thread_in_grid(); row < job.input.rows; row += threads_in_grid())
      visit(row, static_cast<Bits<Int>>(keys[row]) ^ Bits<Int>{1} << (kBits - 1));
  };
  const auto write = [&](u64 out, u64 row) {
    job.out_keys[out] = keys[row];
    job.out_row_ids[out] = row;
  };

  Bits<Int> least = 0;
  for (u32 bit = kBits; bit-- > 0;) {
    const Bits<Int> candidate = least | Bits<Int>{1} << bit;
    u64 rows = 0;
    for_each_row([&](u64 /*row*/, Bits<Int> key) { rows += key >= candidate; });
    rows = warp_sum(rows);
    if (lane() == 0) atomic_add(&counts.at_least[bit], rows);
    grid.sync();
    if (read_afresh(&counts.at_least[bit]) >= job.k) least = candidate;
  }
  for_each_row([&](u64 row, Bits<Int> key) {
    if (key > least) write(atomic_add(&counts.greater, 1), row);
  });
  grid.sync();
  for_each_row([&](u64 row, Bits<Int> key) {
    const u64 out = key == least ? read_afresh(&counts.greater) + atomic_add(&counts.tied, 1) : job.k;
    if (out < job.k) write(out, row);
  });
}
