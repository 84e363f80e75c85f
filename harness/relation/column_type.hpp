#pragma once

#include <optional>

#include "ptx/portable.hpp"

namespace opsweep {

/// What a column's integers stand for.
struct LogicalType {
  enum class Kind : u8 { integer, decimal, date, timestamp, text };

  Kind kind = Kind::integer;
  /// The decimal places. A date counts days since 1970, and a timestamp seconds. Text is codes into a
  /// dictionary.
  int scale = 0;
};

/// How a column's rows lie in memory. Whatever places or moves a column turns rows into bytes through this.
struct ColumnLayout {
  u64 value_bytes = 0;

  [[nodiscard]] u64 offset_of(u64 row) const { return row * value_bytes; }
  /// The room that any `rows` consecutive rows need.
  [[nodiscard]] u64 bytes_for(u64 rows) const { return rows * value_bytes; }
};

/// What a database keeps about a column's values. Variants may use it.
struct Statistics {
  i64 min = 0;
  i64 max = 0;
  bool is_unique = true;
  bool is_sorted = false;  ///< Whether the values are known never to descend.
  /// The stretches of equal neighbours, if they were counted.
  std::optional<u64> runs{};
};

}  // namespace opsweep
