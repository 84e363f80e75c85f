#pragma once

#include "operators/common/pairs.hpp"
#include "operators/join/tables.hpp"

namespace opsweep {

/// Where results go. For `output: sum` the columns are empty. For `output: rows` only `totals.matches` is
/// used: it counts every row, those too for which the columns have no room.
template <class T>
struct JoinOutput {
  LaunchablePtr<Totals> totals;
  LaunchableSpan<T> keys;
  LaunchableSpan<T> build_payloads;
  LaunchableSpan<T> probe_payloads;
};

template <class Table>
struct BuildArguments {
  Table table;
  ColumnRows<typename Table::Key> rows;
  u64 first_row;
};

template <class T>
constexpr u32 kProbeRowsPerThread = 16 / sizeof(Pair<T>);

template <class Table>
struct ProbeArguments {
  Table table;
  ColumnRows<typename Table::Key> rows;
  JoinOutput<typename Table::Key> output;
};

constexpr u32 kMaxSharedJoinThreads = 1024;
template <class T>
constexpr u32 kSharedJoinRowsPerThread = 32 / sizeof(Pair<T>);

/// The size of a table in shared memory.
struct SharedTableShape {
  u32 partition_bits;
  u32 bucket_bits;  ///< Of a chained table.
  u32 capacity;     ///< Rows of a chained table, or slots of a folded one.
};

/// A folded table takes no more rows once this share of its slots, in eighths, may be in use.
constexpr u32 kFoldedEighthsFull = 6;

template <class Source>
struct SharedJoinArguments {
  Source build;
  Source probe;
  SharedTableShape table;
  JoinOutput<typename Source::Key> output;
};

/// Build rows in the order of their keys' bits.
template <class T>
struct SortedBuild {
  ColumnRows<T> rows;
  /// For summing over duplicates: the payloads' sum up to and including each row. Else null.
  LaunchablePtr<const u64> running_sums;
};

template <class T>
struct MergeArguments {
  SortedBuild<T> build;
  ColumnRows<T> probe;
  JoinOutput<T> output;
};

constexpr u32 kMergeRowsPerThread = 4;

}  // namespace opsweep
