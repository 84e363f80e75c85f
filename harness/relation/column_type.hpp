#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "harness/relation/packing.hpp"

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
  const Packing* packing = nullptr;  ///< Null for plain values.

  /// The room that any `rows` consecutive rows need.
  [[nodiscard]] u64 bytes_for(u64 rows) const {
    return packing != nullptr ? packing->bytes_for(rows) : rows * value_bytes;
  }
};

/// Calls `action` with a zero of the signed type of so many bytes.
template <typename Action>
void with_integer_type(int bytes, const Action& action) {
  switch (bytes) {
    case 1:
      return action(std::int8_t{});
    case 2:
      return action(std::int16_t{});
    case 4:
      return action(std::int32_t{});
    case 8:
      return action(std::int64_t{});
    default:
      throw std::logic_error("no integer type is " + std::to_string(bytes) + " bytes wide");
  }
}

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
