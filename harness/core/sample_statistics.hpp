#pragma once

#include <vector>

namespace opsweep {

struct SampleStatistics {
  double median = 0;
  double min = 0;
  /// A distribution-free interval that holds the true median with a probability of at least 95%.
  /// Fewer than six samples have none so sure: they get their whole range.
  double ci_low = 0;
  double ci_high = 0;

  /// The longer arm of the interval, as a share of the median.
  [[nodiscard]] double relative_interval() const;
};

/// `samples` must not be empty.
SampleStatistics statistics_of(std::vector<double> samples);

}  // namespace opsweep
