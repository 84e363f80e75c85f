#pragma once

#include "operators/join/shared_memory/shared_plan.hpp"
#include "operators/join/wide/wide_partitioner.hpp"

namespace opsweep {

/// Build partitions must fit shared memory. Where it costs no further pass, they are also made small enough
/// that the payloads of all those being joined stay in the L2.
template <class T>
PartitionPlan plan_wide_radix(const JoinJob& job) {
  const Case& c = job.settings;
  const GpuLimits gpu = usable_limits(c, job.workspace.gpu());
  const PartitionKnobs knobs = partition_knobs(c, c.has("scatter") ? c.word("scatter") : "auto");
  const u32 widest = widest_wide_pass(knobs);
  const u32 to_fit = std::max(kMinRadixBits, radix_bits_to_fit<T>(job, knobs.passes.value_or(2) * widest));
  const u64 cached_rows = gpu.l2_bytes / 4 / gpu.multiprocessors / whole_row_format(job, "build").bytes();
  const u32 for_cache = std::bit_width(job.build_rows() / (cached_rows + 1));
  const u32 bits =
      std::clamp<u32>(for_cache, to_fit, knobs.passes.value_or(ceil_div(to_fit, widest)) * widest);
  return plan_wide_partitioning(c.optional_integer("radix_bits").value_or(bits), knobs, gpu);
}

}  // namespace opsweep
