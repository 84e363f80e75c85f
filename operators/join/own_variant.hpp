// The variant `module`.
#pragma once

#include "harness/measure/contract.hpp"
#include "operators/join/join_job.hpp"

namespace opsweep {

Contract join_contract();
std::unique_ptr<Workload> make_own_join(const JoinJob& job);

}  // namespace opsweep
