#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/cuda/device.hpp"
#include "harness/cuda/kernel.hpp"
#include "harness/experiment/case.hpp"
#include "operators/common/partitioner/arguments.hpp"

namespace opsweep {

class Workspace;

struct PassPlan {
  u32 bits;
  LaunchShape shape;  ///< With the most blocks worth launching.
};

/// How rows get into 2^bits partitions on one GPU.
struct PartitionPlan {
  ScatterMethod method;
  u32 bits;
  u32 histogram_bins;  ///< As many as fit shared memory.
  std::vector<PassPlan> passes;

  /// The time of its passes, in that of one which writes long runs.
  [[nodiscard]] double cost() const;
  /// How often an exact count reads the keys.
  [[nodiscard]] u32 histogram_reads() const { return (1U << bits) / histogram_bins; }
  void note(Workspace& workspace) const;
};

/// What the user has fixed.
struct PartitionKnobs {
  std::optional<ScatterMethod> method;
  std::optional<i64> passes;
  std::optional<i64> block;
};

std::string name_of(ScatterMethod method);
/// Empty for any other word, such as `auto`.
std::optional<ScatterMethod> scatter_method_named(std::string_view name);

/// `passes`, `scatter_block` and `shared_memory_limit`.
std::vector<Parameter> partition_parameters();
PartitionKnobs partition_knobs(const Case& c, std::string_view method);

/// The GPU's limits under `shared_memory_limit`, less what kernels declare statically.
GpuLimits usable_limits(const Case& c, GpuLimits limits);

/// The most bits that one pass can take.
template <class T, class P = T>
u32 widest_pass(const PartitionKnobs& knobs, const GpuLimits& gpu);

/// Splits `bits` over passes of at most `widest`. Throws Unsupported if the knobs do not allow so many.
PartitionPlan plan_passes(u32 bits, u32 widest, const PartitionKnobs& knobs, const GpuLimits& gpu,
                          const std::function<LaunchShape(u32)>& shape_of_pass);

/// The same, for the scatters of pairs.
template <class T, class P = T>
PartitionPlan plan_partitioning(u32 bits, const PartitionKnobs& knobs, const GpuLimits& gpu);

}  // namespace opsweep
