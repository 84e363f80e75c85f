#include "harness/relation/packing.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/relation/column_type.hpp"

namespace opsweep {
namespace {

constexpr u64 kLineBytes = 128;
constexpr u64 kBytesPerBit = kPackedWordsPerBit * sizeof(u32);

template <class T>
std::span<const T> values_in_block(std::span<const std::byte> values, u64 block) {
  const u64 first = block * kPackedBlockRows;
  return {reinterpret_cast<const T*>(values.data()) + first,
          std::min<u64>(kPackedBlockRows, values.size() / sizeof(T) - first)};
}

template <class T>
void pack_block(std::span<const T> values, const PackedBlock& block, u64* words) {
  u64 word = 0;
  u32 used = 0;
  for (const T value : values) {
    const u64 offset = static_cast<u64>(value) - block.base;
    word |= offset << used;
    used += block.bits;
    if (used < 64) continue;
    *words++ = word;
    used -= 64;
    word = used != 0 ? offset >> (block.bits - used) : 0;
  }
  if (used != 0) *words = word;
}

}  // namespace

Packing::Packing(std::span<const std::byte> values, int value_bytes)
    : rows_(values.size() / value_bytes), blocks_(ceil_div<u64>(rows_, kPackedBlockRows)) {
  with_integer_type(value_bytes, [&]<class T>(T /*zero*/) {
#pragma omp parallel for schedule(static) if (blocks_.size() > 1)
    for (u64 i = 0; i < blocks_.size(); ++i) {
      const std::span<const T> block = values_in_block<T>(values, i);
      T min = block.front();
      T max = min;
      for (const T value : block) {
        min = std::min(min, value);
        max = std::max(max, value);
      }
      blocks_[i] = {.base = min, .bits = static_cast<u32>(std::bit_width(static_cast<u64>(max) - min))};
    }
  });
  u32 bits = 0;
  for (PackedBlock& block : blocks_) {
    block.bits_before = bits;
    bits += block.bits;
    max_bits_ = std::max(max_bits_, block.bits);
  }
}

u64 Packing::directory_bytes(u64 rows) { return round_up(entry_bytes_before(rows), kLineBytes); }

u64 Packing::offset_bytes_before(u64 row) const {
  if (row == 0) return 0;
  const u64 last = (row - 1) / kPackedBlockRows;
  const u64 before = blocks_.empty() ? last * max_bits_ : blocks_[last].bits_before;
  // Readers take four rows, or a vector, at once.
  const u64 bits =
      round_up<u64>(row - last * kPackedBlockRows, 4) * (blocks_.empty() ? max_bits_ : blocks_[last].bits);
  return before * kBytesPerBit + ceil_div<u64>(bits, 128) * 16;
}

u64 Packing::bytes_for(u64 rows) const {
  if (rows == 0) return 0;
  const u64 whole_blocks = round_up<u64>(rows, kPackedBlockRows);
  u64 offsets = 0;
  for (u64 first = 0; first == 0 || (!blocks_.empty() && first + whole_blocks < rows_ + kPackedBlockRows);
       first += kPackedBlockRows) {
    offsets = std::max(
        offsets, offset_bytes_before(std::min(first + whole_blocks, rows_)) - offset_bytes_before(first));
  }
  return directory_bytes(rows) + round_up(offsets + kPackedSpareBytes, kLineBytes);
}

PackedView Packing::view(u64 row, const std::byte* entries, const std::byte* offsets) const {
  return {reinterpret_cast<const PackedBlock*>(entries), reinterpret_cast<const u32*>(offsets),
          static_cast<u32>(offset_bytes_before(row) / kBytesPerBit), max_bits_};
}

void Packing::pack(std::span<const std::byte> values, int value_bytes, std::byte* packed) const {
  if (rows_ == 0) return;
  std::byte* offsets = packed + directory_bytes(rows_);
  std::memset(packed, 0, directory_bytes(rows_));
  std::memcpy(packed, blocks_.data(), entry_bytes_before(rows_));
  std::fill(offsets + blocks_.back().bits_before * kBytesPerBit, packed + bytes(), std::byte{});
  with_integer_type(value_bytes, [&]<class T>(T /*zero*/) {
#pragma omp parallel for schedule(static) if (blocks_.size() > 1)
    for (u64 i = 0; i < blocks_.size(); ++i) {
      pack_block(values_in_block<T>(values, i), blocks_[i],
                 reinterpret_cast<u64*>(offsets + blocks_[i].bits_before * kBytesPerBit));
    }
  });
}

void Packing::unpack(const std::byte* packed, std::byte* values, int value_bytes, int threads) const {
  if (rows_ == 0) return;
  const PackedView column = view(0, packed, packed + directory_bytes(rows_));
  with_integer_type(value_bytes, [&]<class T>(T /*zero*/) {
#pragma omp parallel for num_threads(threads) schedule(static) if (rows_ > kPackedBlockRows)
    for (u64 first = 0; first < rows_; first += kPackedBlockRows) {
      const PackedBlock block = column.blocks[first / kPackedBlockRows];
      const u32* words = column.words_of(block);
      T* out = reinterpret_cast<T*>(values) + first;
      const u32 rows = std::min<u64>(kPackedBlockRows, rows_ - first);
      for (u32 row = 0; row < rows; ++row)
        out[row] = static_cast<T>(block.base + offset_at<sizeof(T)>(words, block.bits, row));
    }
  });
}

}  // namespace opsweep
