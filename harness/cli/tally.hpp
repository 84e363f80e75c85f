#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "harness/results/outcome.hpp"

namespace opsweep {

/// How many cases ended in each way, and why.
struct Tally {
  void add(const std::string& id, const Outcome& outcome);

  [[nodiscard]] std::size_t cases() const;
  [[nodiscard]] std::size_t count(Status status) const;
  /// A line for each failure, one for each other message, and one with the counts.
  void print() const;

  std::map<Status, std::size_t> counts;
  std::size_t unverified = 0;
  std::size_t unfinished = 0;
  std::vector<std::string> failures;
  std::map<std::string, std::size_t> unsupported;
  std::map<std::string, std::size_t> remarks;  ///< The messages of cases that are `ok`.
};

}  // namespace opsweep
