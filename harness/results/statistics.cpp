#include "harness/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace opsweep {
namespace {

constexpr double risk_on_each_side = 0.025;
// The ceilings are measurements too.
constexpr double most_plausible_share = 1.05;

/// How many samples the interval leaves out at each end. Each sample falls below the true median with
/// probability 1/2, so leaving out k misses on that side with probability P(Binomial(n, 1/2) <= k).
std::size_t samples_left_out(std::size_t count) {
  const auto n = static_cast<double>(count);
  // In logarithms, since 2^-n is 0 as a double from n = 1075.
  double log_term = -n * std::numbers::ln2;
  double risk = std::exp(log_term);
  for (std::size_t k = 0;; ++k) {
    log_term += std::log((n - static_cast<double>(k)) / static_cast<double>(k + 1));
    risk += std::exp(log_term);
    if (risk > risk_on_each_side) return k;
  }
}

std::optional<double> per_second(double amount, double ms) {
  if (amount <= 0 || ms <= 0) return std::nullopt;
  return amount / ms * 1e3;
}

}  // namespace

double SampleStatistics::relative_interval() const {
  return median > 0 ? std::max(ci_high - median, median - ci_low) / median : 0;
}

std::string Timing::flags() const {
  std::string text;
  if (is_unverified) text += "+unverified";
  if (above_limit) text += "+above_limit";
  if (disturbed_samples > 0) text += "+disturbed";
  return text.erase(0, 1);
}

SampleStatistics statistics_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t n = samples.size();
  const std::size_t left_out = samples_left_out(n);
  return {.median = (samples[(n - 1) / 2] + samples[n / 2]) / 2,
          .min = samples.front(),
          .ci_low = samples[left_out],
          .ci_high = samples[n - 1 - left_out]};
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
  if (outcome.least_ms && ms.median > 0) timing.share_of_limit = *outcome.least_ms / ms.median;
  timing.above_limit = timing.share_of_limit > most_plausible_share && !outcome.traffic.may_be_less;
  timing.disturbed_samples = std::ranges::count_if(
      outcome.conditions, [](const Conditions& conditions) { return !conditions.disturbance.empty(); });
  timing.is_unverified = outcome.details.contains("unverified");
  return timing;
}

}  // namespace opsweep
