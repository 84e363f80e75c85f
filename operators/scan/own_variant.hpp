// The variant `module`.
#pragma once

#include "harness/measure/contract.hpp"
#include "operators/scan/scan_job.hpp"

namespace opsweep {

Contract scan_contract();
std::unique_ptr<Workload> make_own_scan(const ScanJob& job);

}  // namespace opsweep
