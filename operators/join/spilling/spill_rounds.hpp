#pragma once

#include <vector>

#include "operators/common/mailbox/spill_directory.hpp"

namespace opsweep {

/// One filling of the table, and the rows to probe it with.
struct SpillRound {
  std::vector<RowRange> build;
  std::vector<RowRange> probe;
};

/// Joins as many neighbouring partitions in a round as fit `capacity` build rows. One that is larger than
/// that takes several rounds, each with all its probe rows.
std::vector<SpillRound> plan_spill_rounds(const SpillDirectory& build, const SpillDirectory& probe,
                                          u64 capacity);

}  // namespace opsweep
