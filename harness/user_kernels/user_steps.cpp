#include "harness/user_kernels/user_steps.hpp"

#include <algorithm>

#include "harness/user_kernels/user_module.hpp"

namespace opsweep {

UserSteps::UserSteps(const Job& job, const Contract& contract) {
  const Case& c = job.settings;
  Workspace& workspace = job.workspace;
  // For what a module keeps for each block or partition, however few the rows.
  constexpr u64 kMinScratchBytes = 16 << 20;
  u64 input_bytes = 0;
  for (const Relation& input : job.inputs) {
    workspace.whole_input(input.name);
    for (const Column& column : input.columns) input_bytes += column.bytes();
  }
  scratch_ = workspace.allocate<std::byte>(
      "scratch",
      c.optional_integer("scratch_bytes").value_or(kMinScratchBytes + contract.scratch_factor * input_bytes));
  if (workspace.device() != nullptr) load(c, contract, workspace);
}

void UserSteps::load(const Case& c, const Contract& contract, Workspace& workspace) {
  const LoadedModule module = load_module(module_of(c), contract_defines(c, contract), *workspace.device());
  const std::vector<Step> steps = steps_of(module.image());
  const u32 block = block_of(c, steps);
  const auto shared_bytes = static_cast<u32>(c.count("shared_bytes"));
  u32 resident = ~0U;
  for (const Step& step : steps) {
    const Entry& entry = steps_.emplace_back(module.entry(step.entry->mangled), step.phase).first;
    resident = std::min(resident, blocks_at_once(entry, block, shared_bytes));
  }
  const u32 grid = c.optional_integer("grid").value_or(resident * workspace.gpu().multiprocessors);
  config_ = {grid, block, shared_bytes};
  workspace.note("grid", grid);
  workspace.note("block", block);
}

}  // namespace opsweep
