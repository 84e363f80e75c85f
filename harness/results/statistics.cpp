#include "harness/results/statistics.hpp"

#include <algorithm>

namespace opsweep {
namespace {

// The ceilings are measurements too.
constexpr double max_plausible_share = 1.05;

std::optional<double> per_second(double amount, double ms) {
  if (amount <= 0 || ms <= 0) return std::nullopt;
  return amount / ms * 1e3;
}

}  // namespace

std::string Timing::flags() const {
  std::string text;
  if (is_unverified) text += "+unverified";
  if (is_untuned) text += "+untuned";
  if (above_limit) text += "+above_limit";
  if (disturbed_samples > 0) text += "+disturbed";
  return text.erase(0, 1);
}

std::optional<Timing> timing_of(const Outcome& outcome) {
  if (outcome.status != Status::ok || outcome.phases.empty()) return std::nullopt;
  const std::vector<double>& total = outcome.phases.front().ms;
  if (total.empty()) return std::nullopt;
  const SampleStatistics ms = statistics_of(total);
  Timing timing{.repetitions = total.size(),
                .ms = ms,
                .rows_per_s = per_second(static_cast<double>(outcome.input_rows), ms.median),
                .gb_per_s = per_second(static_cast<double>(outcome.input_bytes) / 1e9, ms.median)};
  if (outcome.floor_ms && ms.median > 0) timing.share_of_limit = *outcome.floor_ms / ms.median;
  timing.above_limit = timing.share_of_limit > max_plausible_share && !outcome.traffic.may_be_less;
  timing.disturbed_samples = std::ranges::count_if(
      outcome.conditions, [](const Conditions& conditions) { return !conditions.disturbance.empty(); });
  timing.is_unverified = outcome.details.contains("unverified");
  timing.is_untuned = outcome.details.contains("untuned");
  return timing;
}

}  // namespace opsweep
