// The arguments of the kernels that flush the cache and hold the gate.
#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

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
