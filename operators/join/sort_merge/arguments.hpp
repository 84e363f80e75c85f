#pragma once

#include "operators/join/arguments.hpp"

namespace opsweep {

constexpr u32 kMergeThreads = 256;
template <class T>
constexpr u32 kMergeRowsPerThread = 2 * kRowsPerVector<T>;
template <class T>
constexpr u32 kMergeTileRows = kMergeThreads * kMergeRowsPerThread<T>;

template <class T>
struct MergeArguments {
  ColumnRows<T> build;
  /// For summing over duplicates: the build payloads' sum up to and including each row. Else null.
  LaunchablePtr<const u64> running_sums;
  ColumnRows<T> probe;
  /// For each tile of probe rows, the build rows that it can meet.
  LaunchablePtr<RowRange> windows;
  JoinOutput<T> output;
};

}  // namespace opsweep
