#pragma once

#include <limits>
#include <type_traits>

#include "harness/memory/launchable.hpp"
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
    constexpr i64 kMin = std::numeric_limits<T>::min();
    constexpr i64 kMax = std::numeric_limits<T>::max();
    if (low > kMax || high < kMin) return {1, 0};
    return {static_cast<T>(low < kMin ? kMin : low), static_cast<T>(high > kMax ? kMax : high)};
  }
};

constexpr u32 kScanBlock = 512;
constexpr u32 kScanVectorsPerThread = 4;
template <class T>
constexpr u32 kScanTileRows = kScanBlock * kScanVectorsPerThread * 16 / sizeof(T);

template <class T>
struct ScanSumArguments {
  LaunchableSpan<const T> column;
  ValueRange<T> range;
  LaunchablePtr<Totals> totals;
};

}  // namespace opsweep
