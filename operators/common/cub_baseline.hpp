#pragma once

#include "operators/common/variant.hpp"

namespace opsweep {

/// Has the detail `untuned` if CUB runs with the tuning of another GPU, which makes every rival look better.
Details cub_tuning(const GpuLimits& limits);

/// The factory of a variant whose work is CUB's.
template <Variant::Factory kMake>
std::unique_ptr<Workload> cub_baseline(const Job& job) {
  for (const auto& [name, value] : cub_tuning(job.workspace.gpu())) job.workspace.note(name, value);
  return kMake(job);
}

}  // namespace opsweep
