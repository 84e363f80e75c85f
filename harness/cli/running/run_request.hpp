#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/cli/arguments.hpp"
#include "harness/results/folder.hpp"
#include "harness/sweep/sharing.hpp"

namespace opsweep {

/// What the user asked `run` or `submit` for.
struct Request {
  Experiment experiment;
  Cases cases;  ///< What `--only` leaves of the experiment's.
  std::filesystem::path folder;
  std::filesystem::path modules;
  std::set<Status> retry;
  std::optional<double> max_seconds;
  std::optional<std::string> gpus;
  bool may_overlap = false;
};

/// The options that `run` and `submit` share.
class SweepCommandLine : public ExperimentCommandLine {
 public:
  SweepCommandLine(std::string_view usage, std::string_view purpose);

  /// With a `submission`, the experiment is the one saved there. Throws InputError.
  [[nodiscard]] Request request(const std::optional<std::string>& submission = {}) const;
  /// The arguments that give `run` the same request, in the same working folder.
  [[nodiscard]] Arguments for_run(const Request& request, const std::filesystem::path& submission) const;

 private:
  std::optional<std::string> folder_;
  std::optional<std::string> modules_;
  std::optional<std::string> max_time_;
  std::optional<std::string> gpus_;
  std::vector<std::string> only_;
  std::vector<std::string> retry_;
  bool may_overlap_ = false;
};

/// All of the manifest but the machine.
Manifest manifest_of(const Request& request);
/// The part of that which can change during a run: the executable and its modules.
Manifest manifest_of_build(const Request& request);

/// Throws InputError, or Stopped if the disk is full.
ResultsFolder open_folder(const Request& request, const std::string& shard = {});

}  // namespace opsweep
