#pragma once

#include <chrono>
#include <optional>

#include "harness/cuda/nvml.hpp"
#include "harness/measure/operator.hpp"
#include "harness/measure/starvation_watch.hpp"
#include "harness/timing/timeline.hpp"

namespace opsweep {

/// Collects the timed repetitions of a case, each with the GPU's state after it.
class SampleLog {
 public:
  /// `nvml` is null for a CPU variant.
  SampleLog(const Nvml* nvml, bool uses_cpu) : nvml_(nvml) {
    if (uses_cpu) starvation_.emplace();
  }

  void add(const PhaseMs& phase_ms, const Figures& figures, bool gate_timed_out);
  /// Gives the outcome its phases, conditions and the medians of the figures.
  void move_to(Outcome& outcome);

 private:
  void read_gpu();

  const Nvml* nvml_;
  std::optional<StarvationWatch> starvation_;
  std::vector<PhaseTimes> phases_;
  std::map<std::string, std::vector<double>> figures_;
  std::vector<bool> gate_timed_out_;
  std::vector<Conditions> conditions_;
  std::chrono::steady_clock::time_point next_reading_;
};

}  // namespace opsweep
