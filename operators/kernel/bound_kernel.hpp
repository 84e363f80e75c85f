#pragma once

#include <memory>

#include "harness/measure/workspace.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_bound_kernel(const Job& job);

}  // namespace opsweep
