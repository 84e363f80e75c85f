#pragma once

#include <cstddef>
#include <optional>

#include "harness/core/sample_statistics.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep {

/// The figures of a measured case.
struct Timing {
  std::size_t repetitions = 0;
  SampleStatistics ms;
  std::optional<double> rows_per_s;  ///< Empty, like `gb_per_s`, where there was no input.
  std::optional<double> gb_per_s;
  std::optional<double> share_of_limit;
  bool above_limit = false;  ///< Faster than the ceilings allow, with nothing to explain it.
  std::size_t disturbed_samples = 0;
  bool is_unverified = false;  ///< Nothing said what the output should be.
  bool is_untuned = false;     ///< A library ran with the tuning of another GPU.

  /// `unverified`, `untuned`, `above_limit` and `disturbed`, as they apply, joined by `+`.
  [[nodiscard]] std::string flags() const;
};

/// Empty unless the status is `ok`.
std::optional<Timing> timing_of(const Outcome& outcome);

/// The least time for a case's traffic, by its probes and else by the machine's ceilings. Probes that the
/// case has beaten were held up more than it was, so they count only if they are above the ceilings.
std::optional<double> floor_ms_of(const Outcome& outcome, const Ceilings& ceilings);

}  // namespace opsweep
