#include "harness/timing/arguments.hpp"
#include "ptx/clock.cuh"
#include "ptx/threads.cuh"

namespace opsweep {

// Reads rather than writes: dirty lines would be written back on the timed kernel's clock.
extern "C" __global__ void flush_cache(FlushArguments arguments) {
  u64 seen = 0;
  for (u64 i = thread_in_grid(); i < arguments.zeros.size(); i += threads_in_grid())
    seen |= arguments.zeros[i];
  // Never true, but the compiler cannot know that and drop the loads.
  if (seen != 0) arguments.zeros[0] = seen;
}

extern "C" __global__ void wait_at_gate(GateArguments arguments) {
  volatile GateFlags* flags = arguments.flags.get();
  const u64 deadline = now_ns() + arguments.timeout_ns;
  while (flags->is_open == 0) {
    if (now_ns() < deadline) continue;
    flags->has_timed_out = 1;
    return;
  }
}

}  // namespace opsweep
