#pragma once

#include <memory>

#include "harness/measure/operator.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_prefix_sum(const Case& c, Workspace& workspace);

}  // namespace opsweep
