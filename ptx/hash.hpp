#pragma once

#include <type_traits>

#include "ptx/portable.hpp"

namespace opsweep {

template <class T>
using Bits = std::make_unsigned_t<T>;

/// A key below `first` wraps to a large offset.
template <class Key>
OPSWEEP_HOST_DEVICE Bits<Key> offset_from(Key first, Key key) {
  return static_cast<Bits<Key>>(key) - static_cast<Bits<Key>>(first);
}

/// The top bytes of a constant, as wide as T. It is odd, so multiplying by it loses nothing of a key.
template <class T, u64 kConstant>
constexpr Bits<T> kMultiplier = static_cast<Bits<T>>(kConstant >> (64 - 8 * sizeof(T))) | 1;

/// 2^width over the golden ratio.
template <class T>
constexpr Bits<T> kGoldenMultiplier = kMultiplier<T, 0x9e3779b97f4a7c15>;
template <class T>
constexpr Bits<T> kHashMultiplier = kMultiplier<T, 0xd6e8feb86659fd93>;

/// Its top bits spread consecutive numbers better than chance does, but crowd those of some other strides.
template <class T>
OPSWEEP_HOST_DEVICE Bits<T> fibonacci_hash(T number) {
  return static_cast<Bits<T>>(number) * kGoldenMultiplier<T>;
}

/// A bijection that leaves no even spacing of keys. Each multiplier that follows it makes another hash.
template <class T>
OPSWEEP_HOST_DEVICE Bits<T> scrambled(T key) {
  // Without the first fold, keys whose low half is zero would pass through as good as linearly.
  auto bits = static_cast<Bits<T>>(key);
  bits = fibonacci_hash(bits ^ bits >> 4 * sizeof(T));
  return bits ^ bits >> (sizeof(T) == 4 ? 15 : 32);
}

template <class T>
OPSWEEP_HOST_DEVICE T unscrambled(T key) {
  // The inverse of the golden multiplier, at this width.
  constexpr auto kInverse = static_cast<Bits<T>>(sizeof(T) == 4 ? 0x144cbc89 : 0xf1de83e19937733d);
  auto bits = static_cast<Bits<T>>(key);
  bits = (bits ^ (sizeof(T) == 4 ? bits >> 15 ^ bits >> 30 : bits >> 4 * sizeof(T))) * kInverse;
  return static_cast<T>(bits ^ bits >> 4 * sizeof(T));
}

template <class T>
OPSWEEP_HOST_DEVICE Bits<T> hash_of_scrambled(T scrambled_key) {
  return static_cast<Bits<T>>(scrambled_key) * kHashMultiplier<T>;
}

/// A bijection whose top bits are as good as random for keys of any stride.
template <class T>
OPSWEEP_HOST_DEVICE Bits<T> hash_of(T key) {
  return hash_of_scrambled(scrambled(key));
}

/// It is independent of `hash_of`, so the keys of one partition still spread over a table.
OPSWEEP_HOST_DEVICE u64 mixed_hash(i64 key) { return scrambled(key) * 0xbf58476d1ce4e5b9; }

template <class Unsigned>
OPSWEEP_HOST_DEVICE u32 top_word(Unsigned bits) {
  return static_cast<u32>(bits >> (8 * sizeof(Unsigned) - 32));
}

}  // namespace opsweep
