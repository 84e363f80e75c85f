#include "harness/measure/own_steps.hpp"

#include <algorithm>

#include "harness/measure/user_module.hpp"

namespace opsweep {

OwnSteps::OwnSteps(const Case& c, const Contract& contract, Workspace& workspace) {
  // For what a module keeps for each block or partition, however few the rows.
  constexpr u64 kLeastScratchBytes = 16 << 20;
  u64 input_bytes = 0;
  for (const auto& [role, placement] : c.placements()) {
    if (!role->is_input) continue;
    const FeedShape& input = workspace.whole_input(role->name);
    input_bytes += input.rows * input.row_bytes;
  }
  scratch_ = workspace.allocate<std::byte>(
      "scratch", c.optional_integer("scratch_bytes")
                     .value_or(kLeastScratchBytes + contract.scratch_factor * input_bytes));
  if (workspace.device() != nullptr) load(c, contract, workspace);
}

void OwnSteps::load(const Case& c, const Contract& contract, Workspace& workspace) {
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
