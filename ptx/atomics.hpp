// Relaxed atomics for tables that GPU threads and CPU threads build with the same code.
#pragma once

#include <atomic>

#include "ptx/portable.hpp"

namespace opsweep {

#ifdef __CUDA_ARCH__

/// CUDA's 64-bit atomics take `unsigned long long`, which is not std::uint64_t.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

/// Returns what was there.
template <class T>
OPSWEEP_HOST_DEVICE T atomic_replace(T* target, T expected, T desired) {
  return atomicCAS(reinterpret_cast<AtomicWord<T>*>(target), expected, desired);
}

OPSWEEP_HOST_DEVICE u64 atomic_exchange(u64* target, u64 value) {
  return atomicExch(reinterpret_cast<AtomicWord<u64>*>(target), value);
}

OPSWEEP_HOST_DEVICE u64 atomic_add(u64* target, u64 value) {
  return atomicAdd(reinterpret_cast<AtomicWord<u64>*>(target), value);
}

/// Adds with no answer. In shared memory a 64-bit addition is a loop that collapses when threads contend,
/// so there it is done in halves.
OPSWEEP_HOST_DEVICE void accumulate(u64* target, u64 value) {
  if (__isShared(target) == 0) {
    atomic_add(target, value);
    return;
  }
  auto* halves = reinterpret_cast<u32*>(target);
  const auto low = static_cast<u32>(value);
  const u32 high = static_cast<u32>(value >> 32) + (atomicAdd(&halves[0], low) + low < low ? 1 : 0);
  if (high != 0) atomicAdd(&halves[1], high);
}

#else

/// Returns what was there.
template <class T>
OPSWEEP_HOST_DEVICE T atomic_replace(T* target, T expected, T desired) {
  std::atomic_ref(*target).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
  return expected;
}

OPSWEEP_HOST_DEVICE u64 atomic_exchange(u64* target, u64 value) {
  return std::atomic_ref(*target).exchange(value, std::memory_order_relaxed);
}

OPSWEEP_HOST_DEVICE u64 atomic_add(u64* target, u64 value) {
  return std::atomic_ref(*target).fetch_add(value, std::memory_order_relaxed);
}

OPSWEEP_HOST_DEVICE void accumulate(u64* target, u64 value) { atomic_add(target, value); }

#endif

}  // namespace opsweep
