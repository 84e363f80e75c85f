#include "harness/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace opsweep {
namespace {

constexpr double risk_on_each_side = 0.025;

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
  return Timing{.repetitions = total.size(),
                .ms = ms,
                .rows_per_s = per_second(static_cast<double>(outcome.input_rows), ms.median),
                .gb_per_s = per_second(static_cast<double>(outcome.input_bytes) / 1e9, ms.median)};
}

}  // namespace opsweep
