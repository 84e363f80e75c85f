#pragma once

#include "harness/cuda/device.hpp"
#include "harness/experiment/case.hpp"
#include "harness/measure/runner.hpp"
#include "harness/memory/allocation.hpp"
#include "harness/relation/column.hpp"

namespace opsweep {

/// What a case has to work with on this machine. The defaults are an H100's, for planning without a GPU.
struct Resources {
  GpuLimits gpu;
  /// The GPU memory that the case may hold.
  u64 device_budget = u64{78} << 30;
  NumaPolicy numa;
  Ceilings ceilings;

  /// Lowers the budget to the case's `device_memory_limit`.
  [[nodiscard]] Resources limited_by(const Case& c) const;

  /// The host memory that the case can still take, on its node and with its pages.
  [[nodiscard]] u64 free_host_bytes(const Case& c, const HostSystem& host) const;

  /// Memory of the placement's kind, with the case's options for it. A hybrid range is all on the host.
  [[nodiscard]] MemorySpec memory_for(const Case& c, const Placement& placement) const;
  [[nodiscard]] MemorySpec memory_for(const Case& c, const std::string& role, const Column& column) const;
};

/// For host pages that a GPU uses: the node nearest to it, unless another is asked for.
NumaPolicy nearest_policy(const Device& device, const HostSystem& host, NumaPolicy asked = {});

/// `device` is null for a CPU variant, whose pages lie by default where its threads first touch them. Throws
/// Unsupported if the pages would not stay on the host.
NumaPolicy numa_policy_for(const Case& c, const Device* device, const HostSystem& host);

/// Throws Unsupported, with the reason, if the machine cannot give one of the case's placements.
void check_placements(const Case& c, const Device& device);

/// `share` of `bytes`, to the nearest granule of a hybrid range.
u64 hybrid_device_bytes(u64 bytes, double share);

void add_needs(MemoryNeeds& needs, const MemorySpec& spec, u64 bytes);

}  // namespace opsweep
