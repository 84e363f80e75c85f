#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "harness/experiment/case.hpp"

namespace opsweep {

/// The cases of one benchmark, each set against the baseline variant on the same task and placements.
struct Race {
  /// `auto`, or else the first variant that is built in.
  std::string baseline;
  /// For the cases of the other variants that have exactly one.
  std::unordered_map<const Case*, const Case*> counterparts;
};

/// Equal for cases that solve the same problem, whatever their variants and placements.
std::string shared_task(const Case& c);

Race race_among(std::span<const Case* const> cases);

/// For each case of the baseline, the fastest of those that are set against it. Cases without a time are left
/// out.
std::unordered_map<const Case*, const Case*> fastest_rivals(
    std::span<const Case* const> cases, const std::function<std::optional<double>(const Case&)>& ms_of);

}  // namespace opsweep
