#include "harness/results/statistics.hpp"

#include <algorithm>
#include <utility>

namespace opsweep {
namespace {

std::optional<double> per_second(double amount, double ms) {
  if (amount <= 0 || ms <= 0) return std::nullopt;
  return amount / ms * 1e3;
}

/// Repetitions of one round resemble each other, so the interval is that of the rounds' medians.
SampleStatistics statistics_by_round(const std::vector<double>& samples,
                                     const std::vector<std::size_t>& rounds) {
  SampleStatistics all = statistics_of(samples);
  if (rounds.empty()) return all;
  std::vector<double> medians;
  auto first = samples.begin();
  for (const std::size_t count : rounds) {
    const auto end = first + static_cast<std::ptrdiff_t>(count);
    medians.push_back(statistics_of({std::exchange(first, end), end}).median);
  }
  const SampleStatistics of_rounds = statistics_of(medians);
  all.ci_low = std::min(all.median, of_rounds.ci_low);
  all.ci_high = std::max(all.median, of_rounds.ci_high);
  return all;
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
  const SampleStatistics ms = statistics_by_round(total, outcome.rounds);
  Timing timing{.repetitions = total.size(),
                .ms = ms,
                .rows_per_s = per_second(static_cast<double>(outcome.input_rows), ms.median),
                .gb_per_s = per_second(static_cast<double>(outcome.input_bytes) / 1e9, ms.median)};
  if (outcome.floor_ms && ms.median > 0) timing.share_of_limit = *outcome.floor_ms / ms.median;
  timing.above_limit = timing.share_of_limit > kMaxPlausibleShare && !outcome.traffic.may_be_less;
  timing.disturbed_samples = std::ranges::count_if(
      outcome.conditions, [](const Conditions& conditions) { return !conditions.disturbance.empty(); });
  timing.is_unverified = outcome.details.contains("unverified");
  timing.is_untuned = outcome.details.contains("untuned");
  return timing;
}

std::optional<double> floor_ms_of(const Outcome& outcome, const Ceilings& ceilings) {
  const std::optional<double> by_probes = floor_ms(outcome.traffic, outcome.probed.or_else(ceilings));
  const std::optional<double> by_ceilings = floor_ms(outcome.traffic, ceilings);
  const std::optional<Timing> timing = timing_of(outcome);
  const bool has_beaten = timing && by_probes > kMaxPlausibleShare * timing->ms.median;
  return has_beaten && by_ceilings ? std::min(by_probes, by_ceilings) : by_probes;
}

}  // namespace opsweep
