#pragma once

#include "harness/measure/operator.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_engine_copy(const Job& job);
std::unique_ptr<Workload> make_cpu_copy(const Job& job);

}  // namespace opsweep
