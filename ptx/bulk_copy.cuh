// Copies that pass through no register, with plain stand-ins for older GPUs. The addresses and sizes of bulk
// copies are multiples of 16 bytes.
#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

/// Every thread that wrote shared memory calls this before the barrier that precedes `store_bulk`.
__device__ inline void publish_to_bulk_stores() {
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

/// Starts a copy from shared to global memory.
__device__ inline void store_bulk(void* target, const void* source, u32 bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(target),
               "r"(static_cast<u32>(__cvta_generic_to_shared(source))), "r"(bytes)
               : "memory");
#else
  for (u32 i = 0; i < bytes / 16; ++i) static_cast<uint4*>(target)[i] = static_cast<const uint4*>(source)[i];
#endif
}

/// Waits until this thread's copies have read their shared memory.
__device__ inline void wait_for_bulk_stores() {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

/// Starts to copy a value of 4, 8 or 16 bytes from global memory.
template <class T>
__device__ void copy_to_shared(T* target, const T* source) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(static_cast<u32>(__cvta_generic_to_shared(target))),
      "l"(source), "n"(sizeof(T))
      : "memory");
#else
  *target = *source;
#endif
}

/// Waits for this thread's own.
__device__ inline void wait_for_copies_to_shared() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

__device__ inline void prefetch_to_l2([[maybe_unused]] const void* address, [[maybe_unused]] u32 bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

}  // namespace opsweep
