#pragma once

#include <span>
#include <vector>

#include "ptx/tile.hpp"

namespace opsweep {

/// Where the spilled rows of one side lie: for each chunk, `partitions + 1` positions.
struct SpillDirectory {
  std::span<const u64> positions;
  u32 partitions;
};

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
