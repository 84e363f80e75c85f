#pragma once

#include <atomic>
#include <thread>

#include "ptx/portable.hpp"

namespace opsweep {

/// A single pass on CPU threads over blocks that stay in the cache. For each block, `sum(first, rows)` runs,
/// then `finish(first, rows, before)` with the wrapping sum over earlier blocks. Returns the sum over all.
template <class Sum, class Finish>
u64 chain_blocks(u64 rows, u64 block_rows, int threads, Sum sum, Finish finish) {
  std::atomic<u64> next_row = 0;
  std::atomic<u64> summed_rows = 0;
  u64 total = 0;
#pragma omp parallel num_threads(threads)
  for (u64 first = next_row.fetch_add(block_rows); first < rows; first = next_row.fetch_add(block_rows)) {
    const u64 count = std::min(block_rows, rows - first);
    const u64 mine = sum(first, count);
    while (summed_rows.load(std::memory_order_acquire) != first) std::this_thread::yield();
    const u64 before = total;
    total += mine;
    summed_rows.store(first + count, std::memory_order_release);
    finish(first, count, before);
  }
  return total;
}

}  // namespace opsweep
