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

/// Rows of a sample.
struct Foreseen {
  u32 in_large_buckets;  ///< Oversize ones too.
  u32 strays;
  u32 repeats;         ///< They came after a row with their own key.
  u32 in_mixed_cells;  ///< They came after a row with another key in their cell.
};

/// The two tables start as zeros.
template <class T>
struct ForeseeArguments {
  LaunchableSpan<const T> keys;
  u64 samples;
  Radix<T> buckets;
  Radix<T> cells;
  LaunchablePtr<const u64> histogram;
  u64 usual_count;             ///< The most that the histogram has for a bucket of about the expected size.
  u64 max_count;               ///< The same for one that is not oversize.
  LaunchablePtr<u64> pivots;   ///< The hash of each bucket's first key.
  LaunchableSpan<u64> latest;  ///< The latest key, by the hash of its cell.
  LaunchablePtr<Foreseen> foreseen;
};

}  // namespace opsweep
