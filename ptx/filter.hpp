#pragma once

#include <type_traits>

#include "ptx/portable.hpp"

namespace opsweep {

/// `low <= value <= high`. It holds for nothing if `low` is above `high`.
template <class T>
struct Between {
  T low;
  T high;

  OPSWEEP_HOST_DEVICE bool operator()(T value) const { return (low <= value) & (value <= high); }

  /// The values of T within bounds that may lie outside T.
  OPSWEEP_HOST_DEVICE static Between clipped(i64 low, i64 high) {
    constexpr i64 kMax = static_cast<std::make_unsigned_t<T>>(-1) / 2;
    constexpr i64 kMin = -kMax - 1;
    if (low > kMax || high < kMin) return {1, 0};
    return {static_cast<T>(low < kMin ? kMin : low), static_cast<T>(high > kMax ? kMax : high)};
  }
};

}  // namespace opsweep
