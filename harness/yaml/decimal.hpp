#pragma once

#include <cstdint>
#include <optional>

namespace opsweep::reader {

using Int128 = __int128_t;

/// digits × 10^exponent. Unlike a double it holds 0.1 and 2^63 - 1 exactly.
struct Decimal {
  Int128 digits = 0;
  int exponent = 0;

  /// Exact up to 38 digits; beyond them the last ones are cut off.
  Decimal operator*(Decimal other) const;
  bool operator<(const Decimal& other) const;

  [[nodiscard]] bool is_whole() const;
  /// The value in units of 10^unit, if that is a whole number of at most 37 digits.
  [[nodiscard]] std::optional<Int128> in_units_of(int unit) const;
  /// Empty if the value is not whole or does not fit.
  [[nodiscard]] std::optional<std::int64_t> to_integer() const;
  /// The nearest double; empty if the value is outside their range.
  [[nodiscard]] std::optional<double> to_real() const;
};

}  // namespace opsweep::reader
