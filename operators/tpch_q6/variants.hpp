#pragma once

#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_gpu_q6(const Job& job);
std::unique_ptr<Workload> make_cpu_q6(const Job& job);
Contract tpch_q6_contract();

}  // namespace opsweep
