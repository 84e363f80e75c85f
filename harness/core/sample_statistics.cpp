#include "harness/core/sample_statistics.hpp"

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

}  // namespace

double SampleStatistics::relative_interval() const {
  return median > 0 ? std::max(ci_high - median, median - ci_low) / median : 0;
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

}  // namespace opsweep
