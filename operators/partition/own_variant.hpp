// The variant `module`.
#pragma once

#include "harness/measure/contract.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep {

Contract partition_contract();
std::unique_ptr<Workload> make_own_partition(const Case& c, Workspace& workspace);

}  // namespace opsweep
