#pragma once

#include "operators/common/pairs.hpp"

namespace opsweep {

constexpr u32 kMaxBucketThreads = 1024;
/// One more than a power of two, since a bucket needs some room above its expected size.
template <class Row>
constexpr u32 kBucketRowsPerThread = sizeof(Row) == 16 ? 9 : 17;
constexpr u32 kCellsPerThread = 16;

/// Zeros that stand for the end of the cell before the first.
constexpr u32 kCellPaddingBytes = 16;
template <class Row>
constexpr u32 kBucketBytesPerThread = kBucketRowsPerThread<Row> * sizeof(Row) + kCellsPerThread * sizeof(u16);

/// A bucket that is too large for any block is likely to be mostly one key, its pivot. Its other rows are
/// strays.
template <class T>
struct OversizeBucket {
  T pivot;
  u64 pivot_rows;
  u64 first_stray;  ///< Among the sorted strays of all buckets.
  u64 strays_below;
};

struct BucketCounts {
  u64 large;
  u64 oversize;
  u64 strays;
};

template <class Source>
struct BucketArguments {
  using T = typename Source::Key;
  Source source;
  Radix<T> radix;  ///< It has no bits if the input is a single bucket.
  OutputColumns<T, typename Source::Payload> output;
  u32 max_rows;  ///< Of the largest block.
  /// A first launch lists the buckets that need larger blocks than its own. Later ones, with ever larger
  /// blocks, take those that have more rows than this.
  u32 sorted_rows;
  LaunchablePtr<u32> listed;
  LaunchablePtr<OversizeBucket<T>> oversize;
  LaunchablePtr<BucketCounts> counts;
};

constexpr u32 kStrayThreads = 512;

template <class Source>
struct StrayArguments {
  BucketArguments<Source> buckets;
  /// Where they are collected, and later where they lie sorted.
  OutputColumns<typename Source::Key, typename Source::Payload> strays;
};

constexpr u32 kSurveyThreads = 1024;

/// What one block of a survey has found.
struct Surveyed {
  u32 largest_count;    ///< In the histogram.
  u32 in_large_counts;  ///< The sum of its counts above `usual_count`.
  // The others are rows of the sample.
  u32 strays;
  u32 repeats;         ///< They came after a row with their own key.
  u32 in_mixed_cells;  ///< They came after a row with another key in their cell.
};

template <class T>
struct SurveyArguments {
  LaunchablePtr<const T> keys;
  u64 rows_per_sample;
  u32 samples;
  Radix<T> buckets;
  Radix<T> cells;
  LaunchablePtr<const u64> histogram;
  u64 usual_count;  ///< The most that the histogram has for a bucket of about the expected size.
  u64 max_count;    ///< The same for one that is not oversize.
  /// The hash of each bucket's first key, and then the latest keys by the hash of their cells. They must
  /// start as zeros, unless a lone block is launched.
  LaunchableSpan<u64> tables;
  LaunchablePtr<Surveyed> found;  ///< One for each block.
};

}  // namespace opsweep
