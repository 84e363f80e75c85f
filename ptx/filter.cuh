// Filters, which narrow a tile's live rows.
#pragma once

#include "ptx/filter.hpp"
#include "ptx/load.cuh"

namespace opsweep {

/// Drops the rows for whose values `holds` is false. It is asked about dead rows too, to spare a branch.
template <u32 kRows, u32 kRun, class T, class Predicate>
__device__ void keep(Tile<kRows, kRun>& tile, const Values<T, kRows>& values, Predicate holds) {
  using Mask = typename Tile<kRows, kRun>::Mask;
  Mask passed = 0;
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) {
    if (holds(values[i])) passed |= Mask{1} << i;
  }
  tile.live &= passed;
}

/// Sets the sign bit of each narrow value in `word` that matches, and clears all other bits. Comparing them
/// one by one could not keep up with memory.
template <class T>
__device__ u32 match_flags(u32 word, Between<T> range) {
  constexpr u32 kSignBit = 8 * sizeof(T) - 1;
  constexpr u32 kOnes = sizeof(T) == 1 ? 0x01010101 : 0x00010001;
  constexpr u32 kSigns = kOnes << kSignBit;
  const u32 low = static_cast<std::make_unsigned_t<T>>(range.low) * kOnes;
  const u32 high = static_cast<std::make_unsigned_t<T>>(range.high) * kOnes;
  // An addition compares the bits below the sign by its carry, which decides where the signs are equal.
  const auto with_signs = [&](u32 bound, u32 carries) {
    // This is (~word & bound) | ((~word | bound) & carries), for which the compiler would take three
    // instructions.
    u32 bits = 0;
    asm("lop3.b32 %0, %1, %2, %3, 0x8e;" : "=r"(bits) : "r"(word), "r"(bound), "r"(carries));
    return bits;
  };
  const u32 from_low = with_signs(low, (word & ~kSigns) + (kSigns - (low & ~kSigns)));
  const u32 above_high = with_signs(high, (word & ~kSigns) + (~high & ~kSigns));
  return from_low & ~above_high & kSigns;
}

template <u32 kRows, u32 kRun, class T>
  requires(sizeof(T) < 4 && std::is_signed_v<T>)
__device__ void keep(Tile<kRows, kRun>& tile, const Values<T, kRows>& values, Between<T> range) {
  constexpr u32 kPerWord = Values<T, kRows>::kPerWord;
  // Multiplying by it gathers a word's flags in its top bits.
  constexpr u32 kGather = sizeof(T) == 1 ? 0x00204081 : 0x00008001;
  u32 halves[2]{};
#pragma unroll
  for (u32 i = ceil_div(kRows, kPerWord); i-- > 0;) {
    u32& half = halves[i * kPerWord / 32];
    half = __funnelshift_l(match_flags(values.items[i], range) * kGather, half, kPerWord);
  }
  tile.live &= u64{halves[1]} << 32 | halves[0];
}

}  // namespace opsweep
