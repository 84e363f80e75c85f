#pragma once

#include <vector>

#include "harness/memory/allocation.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep {

/// What the system gave: `pages` and `numa_node` of the largest buffer in host pages, and the
/// `device_share` of all hybrid buffers together.
Details describe_memory(const std::vector<const Allocation*>& buffers);

}  // namespace opsweep
