#pragma once

#include "harness/relation/generator.hpp"
#include "ptx/launchable.hpp"
#include "ptx/packed/column.hpp"

namespace opsweep {

struct GenerateArguments {
  Generator generator;
  LaunchablePtr<std::byte> column;
};

constexpr u32 kUnpackThreads = 256;

struct UnpackArguments {
  PackedView column;
  u64 rows;
  LaunchablePtr<std::byte> values;
};

/// Adds a hash of `bytes`, which are aligned to 8, to `sum`.
struct FingerprintArguments {
  LaunchableSpan<const u8> bytes;
  LaunchablePtr<u64> sum;
};

}  // namespace opsweep
