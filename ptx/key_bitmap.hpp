#pragma once

#include "ptx/atomics.hpp"
#include "ptx/hash.hpp"

namespace opsweep {

/// A set of keys from `size` consecutive values, with a bit for each. A key's position is its bit's number.
struct KeyBitmap {
  u32* words;
  i64 min_key;
  u32 size;

  /// It is whole vectors, and has a spare bit that stays zero.
  OPSWEEP_HOST_DEVICE static constexpr u32 words_for(u32 size) { return round_up(size / 32 + 1, 4U); }

  /// A key outside the range gets the spare bit. `Key` must hold every key of the range.
  template <class Key>
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 position(Key key) const {
    const Bits<Key> offset = offset_from(static_cast<Key>(min_key), key);
    return offset < size ? static_cast<u32>(offset) : size;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE bool has(u32 position) const {
    return (words[position / 32] >> position % 32 & 1) != 0;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE bool contains(i64 key) const { return has(position(key)); }

  /// Sets bits, with one atomic for each run of them in the same word.
  class Writer {
   public:
    OPSWEEP_HOST_DEVICE explicit Writer(const KeyBitmap& bitmap) : words_(bitmap.words) {}

    OPSWEEP_HOST_DEVICE void add(u32 position) {
      if (position / 32 != word_) flush();
      word_ = position / 32;
      bits_ |= 1U << position % 32;
    }
    OPSWEEP_HOST_DEVICE void flush() {
      if (bits_ != 0) atomic_or(&words_[word_], bits_);
      bits_ = 0;
    }

   private:
    u32* words_;
    u32 word_ = 0;
    u32 bits_ = 0;
  };
};

}  // namespace opsweep
