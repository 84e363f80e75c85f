#pragma once

#include "operators/join/shared_memory/shared_plan.hpp"
#include "operators/join/wide/variants.hpp"
#include "operators/join/wide/wide_partitioner.hpp"

namespace opsweep {

/// What a block copies of each build row that has moved. Matches would otherwise wait for the L2 at random.
inline u32 bytes_to_copy(const JoinJob& job) {
  const RowFormat format = whole_row_format(job, "build");
  const bool has_handles =
      format.payloads != 0 && !fits_in_handle(format.payloads, format.payload_bytes, format.key_bytes);
  return has_handles ? format.bytes() : 0;
}

/// Build partitions must fit shared memory.
template <class T>
PartitionPlan plan_wide_radix(const JoinJob& job, Materialise materialise) {
  const Case& c = job.settings;
  const PartitionKnobs knobs = partition_knobs(c, c.has("scatter") ? c.word("scatter") : "auto");
  const u32 to_fit = radix_bits_to_fit<T>(job, knobs.passes.value_or(2) * widest_wide_pass(knobs),
                                          materialise == Materialise::gather ? 0 : bytes_to_copy(job));
  return plan_wide_partitioning(c.optional_integer("radix_bits").value_or(std::max(kMinRadixBits, to_fit)),
                                knobs, usable_limits(c, job.workspace.gpu()));
}

}  // namespace opsweep
