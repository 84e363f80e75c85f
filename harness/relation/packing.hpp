#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ptx/packed/column.hpp"

namespace opsweep {

/// What the host knows of a packed column. In memory such a column is its directory, then its blocks'
/// offsets, then the spare bytes. The rows that these functions take start a block, or end the column.
class Packing {
 public:
  /// Finds the base and the width of each block of plain values, on all threads.
  Packing(std::span<const std::byte> values, int value_bytes);
  /// For planning: a column in which every block has so many bits. It can only be asked for sizes.
  static Packing at_most(u64 rows, u32 bits) { return {rows, bits}; }

  [[nodiscard]] u64 rows() const { return rows_; }
  [[nodiscard]] u32 max_bits() const { return max_bits_; }
  [[nodiscard]] u64 bytes() const { return bytes_for(rows_); }
  /// The room that any `rows` consecutive rows need, with their part of the directory.
  [[nodiscard]] u64 bytes_for(u64 rows) const;

  /// The room for the directory of so many rows, after which their offsets start.
  static u64 directory_bytes(u64 rows);
  /// The bytes that the directory's entries, and that the offsets, of the rows before `row` take.
  static u64 entry_bytes_before(u64 row) {
    return ceil_div<u64>(row, kPackedBlockRows) * sizeof(PackedBlock);
  }
  [[nodiscard]] u64 offset_bytes_before(u64 row) const;

  /// Of the rows from `row` on, whose entries and offsets start at those addresses.
  [[nodiscard]] PackedView view(u64 row, const std::byte* entries, const std::byte* offsets) const;

  /// Writes the `bytes()` of the column, from the values that this was made for.
  void pack(std::span<const std::byte> values, int value_bytes, std::byte* packed) const;
  void unpack(const std::byte* packed, std::byte* values, int value_bytes, int threads) const;

 private:
  Packing(u64 rows, u32 bits) : rows_(rows), max_bits_(bits) {}

  u64 rows_;
  u32 max_bits_ = 0;
  std::vector<PackedBlock> blocks_;
};

}  // namespace opsweep
