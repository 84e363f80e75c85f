#pragma once

#include "harness/relation/generator.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

struct GenerateArguments {
  Generator generator;
  LaunchablePtr<std::byte> column;
};

/// Adds a hash of `bytes`, which are aligned to 8, to `sum`.
struct FingerprintArguments {
  LaunchableSpan<const u8> bytes;
  LaunchablePtr<u64> sum;
};

}  // namespace opsweep
