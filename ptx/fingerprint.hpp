#pragma once

#include "harness/memory/launchable.hpp"

namespace opsweep {

/// Adds a hash of `bytes`, which are aligned to 8, to `sum`.
struct FingerprintArguments {
  LaunchableSpan<const u8> bytes;
  LaunchablePtr<u64> sum;
};

}  // namespace opsweep
