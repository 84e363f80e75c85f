#pragma once

#include <string>
#include <string_view>

#include "operators/query/binding/term.hpp"
#include "operators/query/tables/catalog.hpp"

namespace opsweep::query {

/// What an integer stands for.
struct ValueType {
  enum class Kind : u8 { number, moment, text };

  Kind kind = Kind::number;
  /// The integer that stands for 1, or for a day: 100 in a decimal of two places, and 1 in a date.
  i64 unit = 1;
  /// Whether it comes from a division, so that it is written as a floating-point number.
  bool is_quotient = false;
  Dictionary dictionary{};

  static ValueType of(const StoredColumn& stored);

  /// As a cell of CSV.
  [[nodiscard]] std::string cell(i128 value) const;
};

// These throw InputError for types that do not go together, and for a unit beyond 64 bits.

/// A type that holds the values of both exactly.
ValueType common_type(const ValueType& a, const ValueType& b);
/// The type of `a SIGN b`, for + and - in a unit that both divide. That of a division is for a divisor of 1.
ValueType arithmetic_type(std::string_view sign, const ValueType& a, const ValueType& b);
i64 unit_product(i128 a, i128 b);

}  // namespace opsweep::query
