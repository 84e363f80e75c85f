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

/// In pinned memory, where the CPU and a waiting kernel both see it.
struct GateFlags {
  u32 is_open;
  u32 has_timed_out;
};

struct GateArguments {
  LaunchablePtr<GateFlags> flags;
  u64 timeout_ns;
};

}  // namespace opsweep
