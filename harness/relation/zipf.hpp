#pragma once

#include <vector>

#include "harness/relation/random.hpp"

namespace opsweep {

/// A run of neighbouring ranks that are drawn with equal chance.
struct ZipfStep {
  u64 last_draw;  ///< The largest 64-bit draw that lands in this step or an earlier one.
  u64 first_rank;
  u64 ranks;
};

/// Zipf's law over ranks [0, count) as a table, since `pow` differs between CPU and GPU. The first 511
/// ranks have a step each; later steps span at most 1/256 of their rank.
std::vector<ZipfStep> zipf_steps(u64 count, double exponent);

OPSWEEP_HOST_DEVICE u64 zipf_rank(const ZipfStep* steps, u32 step_count, RandomBits bits) {
  u32 first = 0;
  for (u32 left = step_count; left > 1;) {
    const u32 half = left / 2;
    first += steps[first + half - 1].last_draw < bits.first ? half : 0;
    left -= half;
  }
  return steps[first].first_rank + scale_to(bits.second, steps[first].ranks);
}

}  // namespace opsweep
