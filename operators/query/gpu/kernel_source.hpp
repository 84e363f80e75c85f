#pragma once

#include <map>
#include <string>

#include "harness/cuda/device.hpp"
#include "operators/query/layout.hpp"

namespace opsweep::query {

struct KernelOptions {
  GpuLimits gpu{};
  bool is_eager = false;
  /// Rows go on through a queue once fewer than this share of them are expected to be live.
  double queue_below = 0;
  /// For each field that comes packed: the bytes that the offsets of its widest block fit.
  std::map<std::size_t, u32> packed_bytes{};
};

constexpr u32 kBuildRowsPerBlock = 2048;

/// The module's variable whose size is that of the shared memory that `scan` needs.
constexpr const char* kSharedBytesMarker = "opsweep_scan_shared_bytes";

/// The entry for a pipeline.
std::string entry_name(std::size_t pipeline);

/// CUDA C++ with one kernel for each pipeline.
std::string kernel_source(const Query& query, const Layout& layout, const KernelOptions& options);

}  // namespace opsweep::query
