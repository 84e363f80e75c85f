#pragma once

#include <limits>
#include <type_traits>

#include "harness/memory/launchable.hpp"
#include "ptx/tile.hpp"
#include "ptx/tile_chain.hpp"
#include "ptx/totals.hpp"

namespace opsweep {

/// `low <= value <= high`. It is empty if `low` is above `high`.
template <class T>
struct ValueRange {
  T low;
  T high;

  [[nodiscard]] OPSWEEP_HOST_DEVICE bool holds(T value) const { return (low <= value) & (value <= high); }

  /// The values of T within bounds that may lie outside T.
  static ValueRange clipped(i64 low, i64 high) {
    constexpr i64 kMax = std::numeric_limits<std::make_unsigned_t<T>>::max() / 2;
    constexpr i64 kMin = -kMax - 1;
    if (low > kMax || high < kMin) return {1, 0};
    return {static_cast<T>(low < kMin ? kMin : low), static_cast<T>(high > kMax ? kMax : high)};
  }
};

template <class T>
struct Filter {
  LaunchableSpan<const T> column;
  ValueRange<T> range;
};

constexpr u32 kMostScanThreads = 512;
constexpr u32 kScanVectorsPerThread = 4;
/// A thread that selects keeps its matches as the bits of one word.
template <class T>
constexpr u32 kSelectVectorsPerThread = sizeof(T) == 1 ? 2 : 4;

template <class T>
struct ScanSumArguments {
  Filter<T> filter;
  LaunchablePtr<Totals> totals;
};

/// Row r is bit r % 32 of word r / 32. The last word's spare bits are zero.
template <class T>
struct ScanBitmapArguments {
  Filter<T> filter;
  LaunchablePtr<u32> words;
};

/// What a selection writes for a match, and what it keeps in shared memory until it knows where.
template <class T>
struct SelectedValues {
  using Item = T;
  using Staged = T;
};
struct SelectedRowIds {
  using Item = u64;
  using Staged = u16;  ///< The row within its tile.
};

template <class T, class Selected>
struct SelectArguments {
  Filter<T> filter;
  u64 first_row;
  bool branching;
  LaunchablePtr<typename Selected::Item> output;
  /// Counts the matches. A selection in no order uses only its total.
  TileChain chain;
};

}  // namespace opsweep
