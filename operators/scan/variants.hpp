#pragma once

#include <memory>

#include "harness/measure/operator.hpp"

namespace opsweep {

/// The case's variant, keeping the values in [low, high].
std::unique_ptr<Workload> make_scan(const Case& c, i64 low, i64 high, Workspace& workspace);

}  // namespace opsweep
