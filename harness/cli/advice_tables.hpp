#pragma once

#include <string>
#include <vector>

#include "harness/advice/search.hpp"

namespace opsweep {

/// What `advise` has found for one budget.
struct AdviceLine {
  std::string name;  ///< The budget, as an experiment would have it.
  advice::Advice advice;
  /// From the run of the advice, where that was verified.
  std::optional<double> ms{};
  std::optional<double> estimated_ms{};
};

/// `other_link` is the rate that the estimates are for.
void print_advice(const std::vector<AdviceLine>& lines, std::optional<double> other_link);
std::string advice_csv(const std::vector<AdviceLine>& lines, std::optional<double> other_link);

}  // namespace opsweep
