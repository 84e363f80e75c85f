#pragma once

#include "operators/common/variant.hpp"

namespace opsweep {

/// Notes if CUB runs with the tuning of another GPU, which makes every rival look better.
void note_cub_tuning(Workspace& workspace);

/// The factory of a variant whose work is CUB's.
template <Variant::Factory kMake>
std::unique_ptr<Workload> cub_baseline(const Job& job) {
  note_cub_tuning(job.workspace);
  return kMake(job);
}

}  // namespace opsweep
