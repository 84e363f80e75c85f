#pragma once

#include <memory>

#include "harness/measure/operator.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_copy(const Case& c, Workspace& workspace);

}  // namespace opsweep
