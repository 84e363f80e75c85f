// Relaxed atomics for tables that GPU threads and CPU threads build with the same code. The compilers'
// own functions serve, as including libcu++'s atomic_ref adds a second to the compilation of every module.
#pragma once

#include <type_traits>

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

OPSWEEP_HOST_DEVICE void atomic_or(u32* target, u32 bits) { atomicOr(target, bits); }

/// A stale read only costs the atomic.
OPSWEEP_HOST_DEVICE void atomic_max(u64* target, u64 value) {
  if (value > *target) atomicMax(reinterpret_cast<AtomicWord<u64>*>(target), value);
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
  __atomic_compare_exchange_n(target, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

OPSWEEP_HOST_DEVICE u64 atomic_exchange(u64* target, u64 value) {
  return __atomic_exchange_n(target, value, __ATOMIC_RELAXED);
}

OPSWEEP_HOST_DEVICE u64 atomic_add(u64* target, u64 value) {
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
}

OPSWEEP_HOST_DEVICE void atomic_or(u32* target, u32 bits) {
  __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
}

OPSWEEP_HOST_DEVICE void atomic_max(u64* target, u64 value) {
  for (u64 seen = 0; seen < value;) {
    const u64 expected = seen;
    seen = atomic_replace(target, expected, value);
    if (seen == expected) return;
  }
}

OPSWEEP_HOST_DEVICE void accumulate(u64* target, u64 value) { atomic_add(target, value); }

#endif

/// Reads what other threads may be replacing. A GPU may give an older value from its cache.
template <class T>
OPSWEEP_HOST_DEVICE T peek(const T* target) {
#ifdef __CUDA_ARCH__
  return *target;
#else
  return __atomic_load_n(target, __ATOMIC_RELAXED);
#endif
}

#ifdef __CUDACC__
/// Reads what other blocks may be changing, past the multiprocessor's own cache.
__device__ inline u64 read_afresh(const u64* target) { return *static_cast<const volatile u64*>(target); }
#endif

/// Sets a byte that other threads may be setting too. Reading it first keeps a frequent one in their caches.
OPSWEEP_HOST_DEVICE void set_flag(u8* flag) {
  if (peek(flag) != 0) return;
#ifdef __CUDA_ARCH__
  *flag = 1;
#else
  __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#endif
}

}  // namespace opsweep
