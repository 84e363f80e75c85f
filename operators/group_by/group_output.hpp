#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

/// One row a group, in no order.
template <class T>
struct GroupOutput {
  LaunchableSpan<T> keys;
  LaunchableSpan<u64> sums;
  LaunchablePtr<u64> groups;
};

}  // namespace opsweep
