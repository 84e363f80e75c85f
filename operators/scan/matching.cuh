// Which values of a 16-byte vector lie in a range.
#pragma once

#include "operators/scan/arguments.hpp"
#include "ptx/tile.cuh"

namespace opsweep {

/// Gives 1 in place of each narrow value in `word` that matches, else 0. Comparing them one by one could not
/// keep up with memory.
template <class T>
__device__ u32 match_flags(u32 word, ValueRange<T> range) {
  constexpr u32 kSignBit = 8 * sizeof(T) - 1;
  constexpr u32 kOnes = sizeof(T) == 1 ? 0x01010101 : 0x00010001;
  constexpr u32 kSigns = kOnes << kSignBit;
  const u32 low = static_cast<std::make_unsigned_t<T>>(range.low) * kOnes;
  const u32 high = static_cast<std::make_unsigned_t<T>>(range.high) * kOnes;
  // An addition compares the bits below the sign by its carry, which decides where the signs are equal.
  const auto with_signs = [&](u32 bound, u32 carries) {
    return (~word & bound) | ((~word | bound) & carries);
  };
  const u32 from_low = with_signs(low, (word & ~kSigns) + (kSigns - (low & ~kSigns)));
  const u32 above_high = with_signs(high, (word & ~kSigns) + (~high & ~kSigns));
  return (from_low & ~above_high & kSigns) >> kSignBit;
}

/// A bit for each value of one vector.
template <class T, u32 kVectors>
__device__ u32 match_bits(const TileSlice<T, kVectors>& slice, u32 vector, ValueRange<T> range) {
  u32 bits = 0;
  if constexpr (sizeof(T) < 4) {
    constexpr u32 kPerWord = 4 / sizeof(T);
    // Multiplying by it gathers a word's flags in its top bits.
    constexpr u32 kGather = sizeof(T) == 1 ? 0x10204080 : 0x40008000;
#pragma unroll
    for (u32 i = 4; i-- > 0;) {
      bits = __funnelshift_l(match_flags(slice.vectors[vector].items[i], range) * kGather, bits, kPerWord);
    }
  } else {
#pragma unroll
    for (u32 i = 0; i < Vector<T>::kSize; ++i) {
      if (range.holds(slice.value(vector, i))) bits |= 1U << i;
    }
  }
  return bits;
}

/// The bits of a vector at `row` that stand for rows of the column.
template <class T>
__device__ u32 present_bits(LaunchableSpan<const T> column, u64 row) {
  return (1U << min(column.size() - min(row, column.size()), u64{Vector<T>::kSize})) - 1;
}

}  // namespace opsweep
