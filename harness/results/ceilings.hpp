#pragma once

#include <optional>

#include "harness/results/outcome.hpp"

namespace opsweep {

/// The most that each path of a machine carries, in GB/s, where that is known.
struct Ceilings {
  std::optional<double> device_read;
  std::optional<double> device_write;
  std::optional<double> to_gpu;
  std::optional<double> from_gpu;
  std::optional<double> host_read;
  std::optional<double> host_write;
};

/// The time of the busiest path. Empty if there is no traffic, or a path that it takes has no ceiling.
std::optional<double> floor_ms(const Traffic& traffic, const Ceilings& ceilings);

}  // namespace opsweep
