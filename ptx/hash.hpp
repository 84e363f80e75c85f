#pragma once

#include <type_traits>

#include "ptx/portable.hpp"

namespace opsweep {

template <class T>
using Bits = std::make_unsigned_t<T>;

/// 2^width over the golden ratio. It is odd, so multiplying by it loses nothing of a key.
template <class T>
constexpr Bits<T> kHashMultiplier = static_cast<Bits<T>>(0x9e3779b97f4a7c15 >> (64 - 8 * sizeof(T))) | 1;

/// Its top bits are the well-mixed ones.
template <class T>
OPSWEEP_HOST_DEVICE Bits<T> hash_of(T key) {
  return static_cast<Bits<T>>(key) * kHashMultiplier<T>;
}

/// Every bit depends on every bit of the key, so the keys of one partition still spread over a table.
OPSWEEP_HOST_DEVICE u64 mixed_hash(i64 key) {
  const u64 bits = hash_of(key);
  return (bits ^ bits >> 32) * 0xbf58476d1ce4e5b9;
}

template <class Unsigned>
OPSWEEP_HOST_DEVICE u32 top_word(Unsigned bits) {
  return static_cast<u32>(bits >> (8 * sizeof(Unsigned) - 32));
}

}  // namespace opsweep
