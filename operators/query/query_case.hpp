#pragma once

#include <memory>

#include "harness/experiment/source.hpp"
#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"
#include "operators/query/gpu/kernel_source.hpp"

namespace opsweep::query {

/// What the setting `query` holds once its case is resolved.
struct ResolvedQuery final : Source {
  Query query;
  std::string order;
};

const ResolvedQuery& resolved_query(const Case& c);

/// A module's layout must not depend on the budget, since its source has it built in.
constexpr u64 kAnyGroupBytes = ~u64{0};

KernelOptions kernel_options(const Case& c, const GpuLimits& gpu);

std::unique_ptr<Workload> make_gpu_query(const Job& job);
std::unique_ptr<Workload> make_cpu_query(const Job& job);
Contract query_contract();

}  // namespace opsweep::query
