#include "harness/user_kernels/user_workload.hpp"

namespace opsweep {

Declarations declarations_for(const Job& job, const Contract& contract) {
  const UserModule module = user_module_of(job.settings, contract);
  const Device* device = job.workspace.device();
  const ModuleImage* image = device != nullptr ? &module.image_for(*device) : module.planned_image();
  if (image == nullptr) throw Unsupported("the module cannot be compiled here; `opsweep plan` says why");
  return Declarations::of(*image, job.settings, contract);
}

LaunchableSpan<std::byte> allocate_first_scratch(const Job& job, const Contract& contract, int version) {
  if (version != 1) return {};
  // For what a module keeps for each block or partition, however few the rows.
  constexpr u64 kMinScratchBytes = 16 << 20;
  u64 input_bytes = 0;
  for (const Relation& input : job.inputs) {
    for (const Column& column : input.columns) input_bytes += column.bytes();
  }
  return job.workspace.allocate<std::byte>(
      "scratch", job.settings.optional_integer("scratch_bytes")
                     .value_or(kMinScratchBytes + contract.scratch_factor * input_bytes));
}

}  // namespace opsweep
