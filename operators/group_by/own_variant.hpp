// The variant `module`.
#pragma once

#include "harness/measure/contract.hpp"
#include "operators/group_by/group_job.hpp"

namespace opsweep {

Contract group_by_contract();
std::unique_ptr<Workload> make_own_group_by(const GroupJob& job);

}  // namespace opsweep
