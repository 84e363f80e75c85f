// The arguments of the harness's own kernels.
#pragma once

#include "harness/data/generator.hpp"
#include "harness/memory/launchable.hpp"

namespace opsweep {

struct GenerateArguments {
  Generator generator;
  LaunchablePtr<std::byte> column;
};

struct FlushArguments {
  LaunchableSpan<u64> zeros;
};

}  // namespace opsweep
