#pragma once

#include <optional>

#include "harness/results/outcome.hpp"

namespace opsweep {

/// The most that each path of a machine carries, in GB/s; 0 where that is not known.
struct Ceilings {
  double device_read = 0;
  double device_write = 0;
  double to_gpu = 0;
  double from_gpu = 0;
  double host_read = 0;
  double host_write = 0;
};

/// The time of the busiest path. Empty if there is no traffic, or a path that it takes has no ceiling.
std::optional<double> least_ms(const Traffic& traffic, const Ceilings& ceilings);

}  // namespace opsweep
