#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

/// The GPU's wall clock. On some GPUs it advances only once a microsecond.
__device__ inline u64 now_ns() {
  u64 ns = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns) : : "memory");
  return ns;
}

}  // namespace opsweep
