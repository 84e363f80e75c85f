#pragma once

#include <cstddef>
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
  /// Other verified candidates whose intervals reach the winner's.
  std::size_t near_ties = 0;
};

/// In the order of `rows`. Only a verified row wins, so a contest may have no winner.
std::vector<BestSetting> best_settings(std::span<const Row* const> rows);

}  // namespace opsweep
