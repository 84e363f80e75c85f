#include "operators/common/cub_baseline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operators/common/sort_cub.hpp"

namespace opsweep {

Details cub_tuning(const GpuLimits& limits) {
  const int gpu = limits.compute_capability;
  if (std::ranges::count(cub_targets(), gpu) != 0) return {};
  return {{"untuned", fmt::format("another GPU's tuning of CUB; rebuild with OPSWEEP_CUB_TARGETS={}", gpu)}};
}

}  // namespace opsweep
