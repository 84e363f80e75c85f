#include "operators/common/cub_baseline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operators/common/sort_cub.hpp"

namespace opsweep {

void note_cub_tuning(Workspace& workspace) {
  const int gpu = workspace.gpu().compute_capability;
  if (std::ranges::count(cub_targets(), gpu) != 0) return;
  workspace.note("untuned",
                 fmt::format("another GPU's tuning of CUB; rebuild with OPSWEEP_CUB_TARGETS={}", gpu));
}

}  // namespace opsweep
