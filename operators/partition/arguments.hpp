#pragma once

#include "operators/common/pairs.hpp"

namespace opsweep {

template <class T>
struct MultiplyArguments {
  LaunchableSpan<const T> keys;
  Bits<T> multiplier;
  LaunchablePtr<T> products;
};

template <class T>
struct FindOffsetsArguments {
  LaunchableSpan<const T> grouped_keys;
  Radix<T> radix;
  LaunchablePtr<u64> offsets;
};

}  // namespace opsweep
