#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/experiment/description.hpp"
#include "harness/experiment/source.hpp"

namespace opsweep {

/// Gives the text to write in place of a file's path.
using PathRewrite = std::function<std::string(const FileRead&)>;

struct Experiment {
  /// Resolved, with distinct ids. Cases that share data are neighbours.
  std::vector<Case> cases;
  std::set<std::string> warnings;
  /// The experiment after merges and overrides, with its axes unexpanded.
  std::string resolved_json;
  /// The same with every path rewritten. It reads back to the same ids wherever those paths lead to the
  /// files.
  std::function<std::string(const PathRewrite&)> json_with_paths;
  /// The files that it names, and how they were found.
  std::vector<FileRead> files;
  Locator locator;
};

/// Reads and checks a whole experiment, or throws InputError. The descriptions must outlive the cases.
/// `overrides` are the KEY=VALUE texts of `--set`.
Experiment read_experiment(const std::filesystem::path& file,
                           const std::vector<const Description*>& operators,
                           const std::vector<std::string>& overrides = {}, const SqlReader& read_sql = {});

/// The same for the `resolved_json` of an experiment.
Experiment read_resolved(const std::string& json, const Locator& locator,
                         const std::vector<const Description*>& operators, const SqlReader& read_sql);

}  // namespace opsweep
