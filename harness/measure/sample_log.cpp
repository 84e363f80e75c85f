#include "harness/measure/sample_log.hpp"

#include <fmt/core.h>

#include "harness/core/sample_statistics.hpp"

namespace opsweep {
namespace {

// A reading takes far longer than a short kernel, so repetitions in quick succession share one.
constexpr std::chrono::milliseconds kBetweenReadings{10};

}  // namespace

void SampleLog::add(const PhaseMs& phase_ms, const Figures& figures, bool gate_timed_out) {
  std::vector<PhaseTimes> repetition;
  for (const auto& [phase, ms] : phase_ms) repetition.push_back({phase, {ms}});
  append_times(phases_, repetition);
  for (const auto& [name, value] : figures) figures_[name].push_back(value);
  gate_timed_out_.push_back(gate_timed_out);
  if (std::chrono::steady_clock::now() >= next_reading_) read_gpu();
}

void SampleLog::read_gpu() {
  if (nvml_ == nullptr || conditions_.size() == gate_timed_out_.size()) return;
  Conditions now{.sm_mhz = nvml_->sm_mhz(),
                 .memory_mhz = nvml_->memory_mhz(),
                 .other_processes = nvml_->other_processes()};
  if (const auto reasons = nvml_->throttle_reasons()) {
    now.throttle = throttle_names(*reasons);
    if (slows_work(*reasons)) now.disturbance = "throttled";
  }
  if (now.other_processes > 0U) now.disturbance = "other_processes";
  conditions_.resize(gate_timed_out_.size(), now);
  next_reading_ = std::chrono::steady_clock::now() + kBetweenReadings;
}

void SampleLog::move_to(Outcome& outcome) {
  const bool is_starved = starvation_ && starvation_->is_starved();
  read_gpu();
  if (is_starved) {
    conditions_.resize(gate_timed_out_.size());
    for (Conditions& conditions : conditions_) conditions.disturbance = "starved";
  }
  for (std::size_t i = 0; i < conditions_.size(); ++i) {
    if (gate_timed_out_[i]) conditions_[i].disturbance = "gate_timeout";
  }
  for (const auto& [name, values] : figures_)
    outcome.details[name] = fmt::format("{:.2f}", statistics_of(values).median);
  outcome.phases = std::move(phases_);
  outcome.conditions = std::move(conditions_);
}

}  // namespace opsweep
