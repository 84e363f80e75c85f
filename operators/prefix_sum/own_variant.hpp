// The variant `module`.
#pragma once

#include "harness/measure/contract.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep {

Contract prefix_sum_contract();
std::unique_ptr<Workload> make_own_prefix_sum(const Case& c, Workspace& workspace);

}  // namespace opsweep
