#include "operators/join/spilling/spill_rounds.hpp"

#include <algorithm>

namespace opsweep {

std::vector<SpillRound> plan_spill_rounds(const SpillDirectory& build, const SpillDirectory& probe,
                                          u64 capacity, JoinKind kind) {
  std::vector<SpillRound> rounds;
  for (u32 first = 0, end = 0; first < build.partitions; first = end) {
    end = build.end_of_round(first, capacity);
    const std::vector<RowRange> probes = probe.segments(first, end);
    if (probes.empty() && kind != JoinKind::full) continue;
    if (build.rows(first, end) == 0 && (kind == JoinKind::inner || kind == JoinKind::semi)) continue;

    rounds.push_back({{}, probes});
    u64 filled = 0;
    for (RowRange left : build.segments(first, end)) {
      while (left.size() != 0) {
        if (filled == capacity) {
          rounds.back().is_last = false;
          rounds.push_back({{}, probes, false});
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
