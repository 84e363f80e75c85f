#pragma once

#include "harness/cuda/device.hpp"
#include "harness/measure/operator.hpp"
#include "harness/measure/resources.hpp"
#include "harness/memory/allocation.hpp"

namespace opsweep {

/// `output_bytes` is the memory that the variant took for its output. `skips_values` is what a module says of
/// itself.
Work work_of(const Case& c, const Inputs& inputs, const Resources& resources, u64 output_bytes,
             const Answers& answers, const std::map<std::string, u64>& needed_bytes,
             bool skips_values = false);

/// Puts a repetition's work on the paths that its placements use. `buffers` tell how hybrid memory is split
/// where a flow does not.
Traffic traffic_of(const Case& c, const Work& work, const GpuLimits& gpu,
                   const std::vector<const Allocation*>& buffers);

}  // namespace opsweep
