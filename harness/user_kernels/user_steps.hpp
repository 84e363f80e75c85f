#pragma once

#include <string>
#include <vector>

#include "harness/cuda/loaded_module.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "harness/user_kernels/contract.hpp"

namespace opsweep {

/// The kernels of a user's variant, with their scratch memory. It has every input arrive whole.
class UserSteps {
 public:
  UserSteps(const Job& job, const Contract& contract);

  [[nodiscard]] LaunchableSpan<std::byte> scratch() const { return scratch_; }

  /// Queues every step, each as its phase.
  template <class Arguments>
  void launch(Run& run, const Arguments& arguments) const {
    for (const auto& [entry, phase] : steps_) {
      run.phase(phase);
      entry.launch(run.stream(), config_, arguments);
    }
  }

 private:
  void load(const Case& c, const Contract& contract, Workspace& workspace);

  LaunchableSpan<std::byte> scratch_;
  std::vector<std::pair<Entry, std::string>> steps_;
  LaunchConfig config_;
};

}  // namespace opsweep
