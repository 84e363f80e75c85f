// Bit-packed columns. Rows lie in blocks, and a block stores each value as its offset from the block's base,
// in as many bits as the largest offset needs. The offsets follow each other with no gaps, lowest bit first,
// so a sector of memory holds neighbouring rows only.
#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

constexpr u32 kPackedBlockRows = 4096;
/// What one bit of each of a block's rows takes.
constexpr u32 kPackedWordsPerBit = kPackedBlockRows / 32;
/// A reader may touch so many bytes after the last offset.
constexpr u32 kPackedSpareBytes = 64;

/// A block's entry in its column's directory.
struct alignas(16) PackedBlock {
  i64 base = 0;
  u32 bits_before = 0;  ///< The sum of the earlier blocks' widths.
  u32 bits = 0;
};

/// Consecutive blocks of a column.
struct PackedView {
  const PackedBlock* blocks = nullptr;
  const u32* words = nullptr;
  u32 origin = 0;    ///< The `bits_before` of the block whose offsets start at `words`.
  u32 max_bits = 0;  ///< No block of the column is wider.

  [[nodiscard]] OPSWEEP_HOST_DEVICE const u32* words_of(const PackedBlock& block) const {
    return words + u64{block.bits_before - origin} * kPackedWordsPerBit;
  }
};

/// The offset of a block's row, in a block whose offsets have at most `kMaxBytes`.
template <u32 kMaxBytes = 8>
OPSWEEP_HOST_DEVICE u64 offset_at(const u32* words, u32 bits, u32 row) {
  const u32 shift = row * bits % 32;
  words += row * bits / 32;
  const u64 second = shift + bits > 32 ? words[1] : 0;
  const u64 low = (words[0] | second << 32) >> shift;
  if constexpr (kMaxBytes <= 4) {
    return static_cast<u32>(low & ((u64{1} << bits) - 1));
  } else {
    const u64 high = shift + bits > 64 ? u64{words[2]} << (64 - shift) : 0;
    return bits == 64 ? low | high : (low | high) & ((u64{1} << bits) - 1);
  }
}

/// A view whose values are read as T. The fewer bytes its widest block's offsets have, the less a reader has
/// to do.
template <class T, u32 kMaxBytes = sizeof(T)>
struct PackedColumn : PackedView {};

}  // namespace opsweep
