#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "harness/results/ceilings.hpp"
#include "harness/sweep/supervisor.hpp"

namespace opsweep {

/// One ceiling, and the microbenchmark that measures it.
struct Path {
  const char* label;
  std::optional<double> Ceilings::* gb_per_s;
  const char* operator_name;
  const char* variant;
  const char* setting;
  const char* choice;
  Placement placement;
};

std::span<const Path> calibrated_paths();

/// A case of a built-in operator, still to be resolved.
Case built_in_case(std::string_view operator_name, std::string_view variant);

/// A machine's ceilings, kept in the user's cache folder from one run to the next.
class Calibration {
 public:
  /// What it measures is kept if `keeps`, unless a case failed, the GPU was shared or the folder cannot be
  /// written.
  explicit Calibration(bool keeps) : keeps_(keeps) {}

  /// Takes what a worker said of its machine, and reads the ceilings kept for it. Later calls do nothing.
  void look_up(const Machine& machine);

  /// Whether none are kept, and no tool or setting is slowing CUDA down.
  [[nodiscard]] bool is_due() const { return !is_known_ && can_measure(); }
  [[nodiscard]] bool can_measure() const { return !machine_.launches_may_block; }
  void measure(Supervisor& supervisor) { measure_above({}, supervisor); }

  /// Whether a case or its probes went faster than the ceilings allow, as when those are from a busy moment.
  /// So that a case which always does cannot hold up a run, it is only true a few times.
  [[nodiscard]] bool is_beaten_by(const Outcome& outcome) const;
  /// Measures again, and takes the higher figure for each path.
  void raise(Supervisor& supervisor);

  /// Empty if the ceilings are not kept.
  [[nodiscard]] std::filesystem::path kept_in() const { return is_kept_ ? file_ : ""; }
  /// The worker's, with the ceilings that are known.
  [[nodiscard]] const Machine& machine() const { return machine_; }

 private:
  void measure_above(const Ceilings& known, Supervisor& supervisor);
  void keep();

  bool keeps_;
  int raises_left_ = 3;
  Machine machine_;
  std::filesystem::path file_;
  bool is_looked_up_ = false;
  bool is_known_ = false;
  bool is_kept_ = false;
};

}  // namespace opsweep
