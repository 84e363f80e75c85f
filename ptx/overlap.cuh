// Lets short kernels that do not depend on each other run side by side in one stream. Older GPUs take turns.
#pragma once

namespace opsweep {

/// The next kernel, if it is launched with `may_overlap`, starts once every block has called this.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// A kernel that may have started early calls this last, so that kernels still end in their order.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace opsweep
