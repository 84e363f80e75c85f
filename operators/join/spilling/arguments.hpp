#pragma once

#include "operators/join/arguments.hpp"

namespace opsweep {

/// Decides, for one partitioned chunk after another, which rows are joined at once and which are spilled.
struct SpillPolicy {
  u32 partitions = 0;
  u32 kept_partitions = 0;  ///< The first ones.
  u64 capacity = 0;         ///< Of the table, in rows.

  struct State {
    u64 kept_rows = 0;
    /// Skew filled the table early, and rows of the kept partitions were spilled too.
    bool overflowed = false;
  };

  struct Split {
    RowRange kept;
    u64 first_spilled;
  };

  OPSWEEP_HOST_DEVICE Split split(bool is_build, const u64* offsets, State& state) const {
    const u64 rows = offsets[kept_partitions];
    if (!is_build) return {{0, rows}, state.overflowed ? 0 : rows};
    if (state.kept_rows + rows > capacity) {
      state.overflowed = true;
      return {{}, 0};
    }
    state.kept_rows += rows;
    return {{0, rows}, rows};
  }
};

/// A chunk's spilled rows keep their places: its row i goes to `first_row + i` in the side's spill.
struct SplitArguments {
  SpillPolicy policy;
  bool is_build;
  u64 first_row;
  LaunchablePtr<const u64> offsets;
  LaunchablePtr<SpillPolicy::State> state;
  LaunchablePtr<SpillPolicy::Split> split;
  /// Where each partition's spilled rows start, and the last one's end.
  LaunchablePtr<u64> directory;
};

template <class T>
struct SpillArguments {
  LaunchablePtr<const Pair<T>> chunk;
  u64 first_row;
  u64 end;  ///< Of the rows to write.
  LaunchablePtr<const SpillPolicy::Split> split;
  LaunchablePtr<Pair<T>> spill;
};

constexpr u32 kSegmentBlock = 256;

template <class Table>
struct SegmentArguments {
  Table table;
  LaunchablePtr<const Pair<typename Table::Key>> rows;
  RowRange segment;
  LaunchablePtr<const SpillPolicy::Split>
      split;  ///< Unless it is null, its kept rows stand in for `segment`.
  JoinOutput<typename Table::Key> output;
};

}  // namespace opsweep
