#pragma once

#include "operators/bandwidth/access_plan.hpp"
#include "operators/common/observe.hpp"

namespace opsweep {

/// Of a span of words on the host or the GPU.
template <class Words>
u64 weighted_sum(Words words) {
  return sum_over_pieces<u64>(words.size(), [&](u64 first, u64 count) {
    u64 sum = 0;
    for (const u64 word : read_piece(words, first, count)) sum += word * weight_of(first++);
    return sum;
  });
}

}  // namespace opsweep
