#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/results/row.hpp"

namespace opsweep {

/// The winner among cases of a user's module that differ only in how it is compiled and launched.
struct BestSetting {
  const Row* row = nullptr;
  std::vector<Field> setting;  ///< Its values of what was swept.
  double median_ms = 0;
  std::size_t candidates = 0;
  /// The median of the next fastest verified candidate.
  std::optional<double> runner_up_ms;
};

/// In the order of `rows`, which compete if they differ only in `tuning_columns`. Only a verified row wins,
/// so a contest may have no winner.
std::vector<BestSetting> best_settings(std::span<const Row* const> rows,
                                       const std::set<std::string>& tuning_columns);

}  // namespace opsweep
