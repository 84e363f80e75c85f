#pragma once

#include <vector>

#include "operators/common/mailbox/spill_directory.hpp"
#include "operators/join/kind.hpp"

namespace opsweep {

/// One filling of the table, and the rows to probe it with.
struct SpillRound {
  std::vector<RowRange> build;
  std::vector<RowRange> probe;
  /// Among the rounds that share these probe rows.
  bool is_first = true;
  bool is_last = true;
};

/// Joins as many neighbouring partitions in a round as fit `capacity` build rows. One that is larger than
/// that takes several rounds, each with all its probe rows.
std::vector<SpillRound> plan_spill_rounds(const SpillDirectory& build, const SpillDirectory& probe,
                                          u64 capacity, JoinKind kind);

}  // namespace opsweep
