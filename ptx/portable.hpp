#pragma once

#include <cstdint>

/// Marks a function that both the host compiler and nvcc compile.
#ifdef __CUDACC__
#define OPSWEEP_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define OPSWEEP_HOST_DEVICE inline __attribute__((always_inline))
#endif

namespace opsweep {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

template <class T>
OPSWEEP_HOST_DEVICE constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
OPSWEEP_HOST_DEVICE constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// Maps 64 random bits evenly onto [0, count).
OPSWEEP_HOST_DEVICE u64 scale_to(u64 bits, u64 count) {
#ifdef __CUDA_ARCH__
  return __umul64hi(bits, count);
#else
  return static_cast<u64>(static_cast<unsigned __int128>(bits) * count >> 64);
#endif
}

}  // namespace opsweep
