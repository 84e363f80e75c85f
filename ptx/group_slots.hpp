#pragma once

#include "ptx/atomics.hpp"
#include "ptx/hash.hpp"

namespace opsweep {

/// Groups with any number of keys and aggregates, for GPU and CPU threads alike. All zero bytes is an empty
/// table.
///
/// A slot is its key words and then its state words. With no key words, a group's number is its slot.
struct GroupSlots {
  static constexpr u32 kNone = ~0U;

  u64* words = nullptr;
  u32 size = 0;
  u32 key_words = 0;
  u32 state_words = 0;
  /// It has a bit for each state word that keeps an unsigned maximum. The others keep wrapping sums.
  u32 maxima = 0;
  /// A row that finds no slot in so many steps is dropped, and sets `overflowed`.
  u32 max_probes = 0;
  u64* overflowed = nullptr;

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64* keys(u32 slot) const {
    return words + u64{slot} * (key_words + state_words);
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64* state(u32 slot) const { return keys(slot) + key_words; }

  /// Finds or makes the slot for words of at most 63 bits, each of which it stores plus 1.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 find(const u64* key) const {
    constexpr u32 kProbesBetweenChecks = 16;
    u64 hash = 0;
    for (u32 i = 0; i < key_words; ++i) hash = mixed_hash(static_cast<i64>(key[i] + (hash ^ hash >> 32)));
    auto slot = static_cast<u32>(scale_to(hash, size));
    for (u32 probes = 1; !claim(slot, key); ++probes, slot = slot + 1 < size ? slot + 1 : 0) {
      if (probes == max_probes) atomic_exchange(overflowed, 1);
      if (probes == max_probes || (probes % kProbesBetweenChecks == 0 && atomic_add(overflowed, 0) != 0))
        return kNone;
    }
    return slot;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 combined(u32 word, u64 a, u64 b) const {
    return (maxima >> word & 1) == 0 ? a + b : a > b ? a : b;
  }

  /// Merges a value into a word of a state, in this table or not, that other threads may be changing.
  OPSWEEP_HOST_DEVICE void merge(u64* state, u32 word, u64 value) const {
    (maxima >> word & 1) != 0 ? atomic_max(&state[word], value) : accumulate(&state[word], value);
  }

 private:
  /// Words are claimed one by one. A thread that has matched some goes on to the next, so a slot that is
  /// begun is finished by one of the keys that begin so.
  [[nodiscard]] OPSWEEP_HOST_DEVICE bool claim(u32 slot, const u64* key) const {
    for (u32 i = 0; i < key_words; ++i) {
      u64 found = peek(&keys(slot)[i]);
      if (found == 0) found = atomic_replace(&keys(slot)[i], u64{0}, key[i] + 1);
      if (found != 0 && found != key[i] + 1) return false;
    }
    return true;
  }
};

}  // namespace opsweep
