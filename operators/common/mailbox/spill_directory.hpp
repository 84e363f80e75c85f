#pragma once

#include <span>
#include <vector>

#include "ptx/tile.hpp"

namespace opsweep {

/// Where the rows lie that were partitioned and spilled chunk by chunk: for each chunk, `partitions + 1`
/// positions.
struct SpillDirectory {
  std::span<const u64> positions;
  u32 partitions;

  /// The rows of partitions [first, end) in each chunk that has any.
  [[nodiscard]] std::vector<RowRange> segments(u32 first, u32 end) const {
    std::vector<RowRange> found;
    for (std::size_t chunk = 0; chunk < positions.size(); chunk += partitions + 1) {
      const RowRange range{positions[chunk + first], positions[chunk + end]};
      if (range.size() != 0) found.push_back(range);
    }
    return found;
  }

  [[nodiscard]] u64 rows(u32 first, u32 end) const {
    u64 sum = 0;
    for (const RowRange& segment : segments(first, end)) sum += segment.size();
    return sum;
  }

  /// The end of as many partitions from `first` on as have at most `max_rows` rows, but at least one.
  [[nodiscard]] u32 end_of_round(u32 first, u64 max_rows) const {
    u32 end = first + 1;
    while (end < partitions && rows(first, end + 1) <= max_rows) ++end;
    return end;
  }
};

}  // namespace opsweep
