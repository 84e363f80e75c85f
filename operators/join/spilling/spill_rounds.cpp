#include "operators/join/spilling/spill_rounds.hpp"

#include <algorithm>

namespace opsweep {
namespace {

/// The rows of partitions [first, end) in each chunk that has any.
std::vector<RowRange> segments_of(const SpillDirectory& side, u32 first, u32 end) {
  std::vector<RowRange> segments;
  for (std::size_t chunk = 0; chunk < side.positions.size(); chunk += side.partitions + 1) {
    const RowRange rows{side.positions[chunk + first], side.positions[chunk + end]};
    if (rows.size() != 0) segments.push_back(rows);
  }
  return segments;
}

u64 rows_in(const SpillDirectory& side, u32 partition) {
  u64 rows = 0;
  for (const RowRange& segment : segments_of(side, partition, partition + 1)) rows += segment.size();
  return rows;
}

}  // namespace

std::vector<SpillRound> plan_spill_rounds(const SpillDirectory& build, const SpillDirectory& probe,
                                          u64 capacity) {
  std::vector<SpillRound> rounds;
  for (u32 first = 0, end = 0; first < build.partitions; first = end) {
    u64 rows = rows_in(build, end++);
    while (end < build.partitions && rows + rows_in(build, end) <= capacity) rows += rows_in(build, end++);
    const std::vector<RowRange> probes = segments_of(probe, first, end);
    if (probes.empty()) continue;

    u64 filled = capacity;
    for (RowRange left : segments_of(build, first, end)) {
      while (left.size() != 0) {
        if (filled == capacity) {
          rounds.push_back({{}, probes});
          filled = 0;
        }
        const u64 taken = std::min(left.size(), capacity - filled);
        rounds.back().build.push_back({left.begin, left.begin + taken});
        left.begin += taken;
        filled += taken;
      }
    }
  }
  return rounds;
}

}  // namespace opsweep
