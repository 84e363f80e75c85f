#pragma once

#include "harness/cuda/kernel.hpp"
#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/join/arguments.hpp"
#include "operators/join/join_job.hpp"

namespace opsweep {

/// Each round of shared_memory reads the whole probe side again. Past a few, any other variant is better.
constexpr u64 kMaxSharedRounds = 8;

/// With fewer partitions than this gives, a warp's rows contend for the same counters and nothing is gained.
constexpr u32 kMinRadixBits = 5;

/// The table in shared memory, and the launch that goes with it.
struct SharedJoinPlan {
  SharedTableShape table;
  LaunchShape shape;   ///< With the most blocks worth launching.
  u64 rows_per_round;  ///< Distinct build rows that the table takes at once.
};

/// A chained table keeps `copy_bytes` more for each row.
template <class T>
SharedJoinPlan plan_shared_join(const JoinJob& job, u32 partition_bits, u32 copy_bytes = 0);

/// The fewest bits, up to `maximum`, at which a build partition is expected to fit the table.
template <class T>
u32 radix_bits_to_fit(const JoinJob& job, u32 maximum, u32 copy_bytes = 0);

/// The partitioning of pairs that does so.
template <class T>
PartitionPlan plan_radix_join(const JoinJob& job);

}  // namespace opsweep
