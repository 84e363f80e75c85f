#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/relation/column_type.hpp"

namespace opsweep {

/// A column that the user gave: inline values, or little-endian integers in a file.
struct ColumnSource {
  std::vector<std::int64_t> values;
  std::filesystem::path file;  ///< Absolute; empty for inline values.
  std::string label;           ///< How results show it: the path as written, or the values in short.
  std::uint64_t rows = 0;
  std::uint64_t data_offset = 0;
  int file_value_bytes = 0;  ///< 1, 2, 4 or 8; 0 for inline values.
  bool is_unsigned = false;
  std::string content_hash;
  LogicalType type;

  /// These three throw InputError.
  static ColumnSource from_values(std::vector<std::int64_t> values);
  static ColumnSource from_npy(const std::filesystem::path& file);
  static ColumnSource from_raw(const std::filesystem::path& file, int value_bytes, bool is_unsigned = false,
                               std::uint64_t skip_bytes = 0);

  /// Whether a raw file seems to have a header: its first 4 or 8 bytes count the values after them.
  [[nodiscard]] std::optional<int> count_header_bytes() const;

  /// Throws InputError naming the first row whose value does not fit `value_bytes`.
  void check_fits(int value_bytes) const;

  /// Fills `out`, which holds `rows` values of `value_bytes` each.
  void read(std::span<std::byte> out, int value_bytes) const;

  /// Holds all values in memory only if they look unique and are not in order.
  [[nodiscard]] Statistics statistics() const;
};

}  // namespace opsweep
