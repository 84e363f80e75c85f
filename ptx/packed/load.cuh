// Loads a tile's values from a packed column, and decodes them in registers.
#pragma once

#include "ptx/load.cuh"
#include "ptx/packed/column.hpp"

namespace opsweep {

__device__ inline PackedBlock block_of(const PackedView& column, u64 row) {
  const uint4 entry = __ldg(reinterpret_cast<const uint4*>(column.blocks + row / kPackedBlockRows));
  return {static_cast<i64>(u64{entry.y} << 32 | entry.x), entry.z, entry.w};
}

enum class Space : bool { global, shared };

/// The offsets of a tile's rows, from the words of their block. They have `bits` bits, which fit `kMaxBytes`.
///
/// The width is no constant, so a thread loads the few words that hold up to four of its neighbouring rows,
/// and shifts one row after another out of them. Neighbouring lanes share those words in the L1.
template <u32 kMaxBytes, Loading kLoading, Space kSpace = Space::global, u32 kRows, u32 kRun>
__device__ Values<u32, kRows> load_offsets(const Tile<kRows, kRun>& tile, const u32* words, u32 bits) {
  static_assert(kMaxBytes <= 4 && kPackedBlockRows % (kWarpSize * kRows) == 0);
  constexpr u32 kGroup = kRun < 4 ? kRun : 4;
  constexpr u32 kWords = ceil_div(kGroup * kMaxBytes, 4U);
  const auto step = [&](u32 i) { return static_cast<u32>(tile.row(i) - tile.first_row); };
  // Each 32 rows start a new word, so runs that lie so far apart share their shift.
  const auto first_bit = [&](u32 i) {
    return (static_cast<u32>(tile.first_row) % kPackedBlockRows + step(i) % 32) * bits;
  };

  u32 held[kRows / kGroup][kWords + 1]{};
#pragma unroll
  for (u32 i = 0; i < kRows; i += kGroup) {
    const bool is_needed = (tile.live >> i & ((1U << kGroup) - 1)) != 0;
    if (!is_needed && !(kLoading == Loading::eager && tile.is_whole)) continue;
    const u32* source = words + first_bit(i) / 32 + step(i) / 32 * bits;
#pragma unroll
    for (u32 word = 0; word <= kWords; ++word)
      held[i / kGroup][word] = kSpace == Space::global ? __ldg(source + word) : source[word];
  }

  const u32 mask = __funnelshift_lc(~0U, 0, bits);
  Values<u32, kRows> offsets{};
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) {
    u32(&group)[kWords + 1] = held[i / kGroup];
    const u32 shift = i % kGroup == 0 ? first_bit(i) % 32 : bits;
#pragma unroll
    for (u32 word = 0; word < ceil_div((kGroup - i % kGroup) * kMaxBytes, 4U); ++word)
      group[word] = __funnelshift_rc(group[word], group[word + 1], shift);
    offsets.set(i, group[0] & mask);
  }
  return offsets;
}

/// As `load` from a plain column, but a dead row may also get its block's base. The column starts at the
/// tile's row 0.
template <Loading kLoading = Loading::lazy, u32 kRows, u32 kRun, class T, u32 kMaxBytes>
__device__ Values<T, kRows> load(const Tile<kRows, kRun>& tile, const PackedColumn<T, kMaxBytes>& column) {
  const bool is_read = tile.live != 0 || (kLoading == Loading::eager && tile.is_whole);
  const PackedBlock block = is_read ? block_of(column, tile.first_row) : PackedBlock{};
  const u32* words = column.words_of(block);
  Values<T, kRows> values{};
  if constexpr (kMaxBytes <= 4) {
    const auto offsets = load_offsets<kMaxBytes, kLoading>(tile, words, block.bits);
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) values.set(i, static_cast<T>(static_cast<u64>(block.base) + offsets[i]));
  } else {
    tile.for_each_live([&](u32 i) {
      values.set(i,
                 static_cast<T>(block.base + offset_at(words, block.bits, tile.row(i) % kPackedBlockRows)));
    });
  }
  return values;
}

/// As `gather` from a plain column.
template <u32 kRows, u32 kRun, class T, u32 kMaxBytes>
__device__ Values<T, kRows> gather(const Tile<kRows, kRun>& tile, const PackedColumn<T, kMaxBytes>& column,
                                   const Values<u32, kRows>& rows) {
  PackedBlock blocks[kRows]{};
  tile.for_each_live([&](u32 i) { blocks[i] = block_of(column, rows[i]); });
  u64 offsets[kRows]{};
  tile.for_each_live([&](u32 i) {
    offsets[i] = offset_at<kMaxBytes>(column.words_of(blocks[i]), blocks[i].bits, rows[i] % kPackedBlockRows);
  });
  Values<T, kRows> values{};
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) values.set(i, static_cast<T>(blocks[i].base + offsets[i]));
  return values;
}

}  // namespace opsweep
