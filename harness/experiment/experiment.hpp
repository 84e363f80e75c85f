#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/experiment/description.hpp"

namespace opsweep {

struct Experiment {
  /// Resolved, with distinct ids. Cases that share data are neighbours.
  std::vector<Case> cases;
  /// The experiment after merges and overrides, with its axes unexpanded.
  std::string resolved_json;
};

/// Reads and checks a whole experiment, or throws InputError. The descriptions must outlive the cases.
/// `overrides` are the KEY=VALUE texts of `--set`.
Experiment read_experiment(const std::filesystem::path& file,
                           const std::vector<const Description*>& operators,
                           const std::vector<std::string>& overrides = {});

}  // namespace opsweep
