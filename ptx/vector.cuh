// The 16-byte accesses that memory-bound kernels need.
#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

template <class T>
struct alignas(16) Vector {
  static constexpr u32 kSize = 16 / sizeof(T);
  T items[kSize];
};

/// Loads 16 aligned bytes that will not be needed again, so that they are first to leave the cache.
template <class T>
__device__ Vector<T> load_once(const T* address) {
  const uint4 bits = __ldcs(reinterpret_cast<const uint4*>(address));
  Vector<T> vector;
  memcpy(&vector, &bits, sizeof vector);
  return vector;
}

}  // namespace opsweep
