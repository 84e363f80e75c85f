#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "harness/relation/relation.hpp"

namespace opsweep {

/// Consecutive rows of a table, widened to 64 bits.
struct RowBlock {
  u64 first_row = 0;
  std::vector<std::vector<i64>> columns;
};

/// Hands a table to `visit` block by block, from many threads and in no order. Generated columns are never
/// held whole, so a reference needs no host copy of data that lives on the GPU.
void walk_table(const Relation& table, const std::function<void(const RowBlock&)>& visit);

/// A wrapping sum in row order over the blocks of one walk, each of which must add to it once.
class RunningTotal {
 public:
  /// Waits for the earlier blocks, and returns what they added.
  u64 add(const RowBlock& block, u64 amount);

 private:
  std::atomic<u64> next_row_ = 0;
  u64 total_ = 0;
};

/// The range and the order of a table's first column, from the blocks of one walk. A block's end counts as a
/// run's.
class KeyStatistics {
 public:
  explicit KeyStatistics(const Relation& table);

  void add(const RowBlock& block);
  [[nodiscard]] Statistics of_all(bool is_unique) const;

 private:
  std::vector<Statistics> blocks_;
};

/// The host memory that `walk_table` holds.
u64 bytes_to_walk(const Relation& table);

}  // namespace opsweep
