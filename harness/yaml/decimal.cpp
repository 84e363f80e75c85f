#include "harness/yaml/decimal.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <string>

namespace opsweep::reader {
namespace {

constexpr Int128 ten_to_the_18 = 1'000'000'000'000'000'000;
constexpr Int128 ten_to_the_36 = ten_to_the_18 * ten_to_the_18;

Int128 magnitude(Int128 value) { return value < 0 ? -value : value; }

Decimal without_trailing_zeros(Decimal number) {
  if (number.digits == 0) {
    return {};
  }
  for (; number.digits % 10 == 0; number.digits /= 10) {
    ++number.exponent;
  }
  return number;
}

}  // namespace

Decimal Decimal::operator*(Decimal other) const {
  Decimal self = without_trailing_zeros(*this);
  other = without_trailing_zeros(other);
  Int128 product = 0;
  while (__builtin_mul_overflow(self.digits, other.digits, &product)) {
    Decimal& longer = magnitude(self.digits) > magnitude(other.digits) ? self : other;
    longer.digits /= 10;
    ++longer.exponent;
  }
  return {.digits = product, .exponent = self.exponent + other.exponent};
}

bool Decimal::operator<(const Decimal& other) const {
  // Brings the side with the greater exponent down to the other. If that overflows, its sign decides.
  Int128 left = digits;
  Int128 right = other.digits;
  for (int unit = exponent; unit > other.exponent; --unit) {
    if (__builtin_mul_overflow(left, 10, &left)) {
      return digits < 0;
    }
  }
  for (int unit = other.exponent; unit > exponent; --unit) {
    if (__builtin_mul_overflow(right, 10, &right)) {
      return other.digits > 0;
    }
  }
  return left < right;
}

bool Decimal::is_whole() const { return without_trailing_zeros(*this).exponent >= 0; }

std::optional<Int128> Decimal::in_units_of(int unit) const {
  Decimal number = without_trailing_zeros(*this);
  if (number.digits == 0) {
    return 0;
  }
  for (; number.exponent > unit && magnitude(number.digits) < ten_to_the_36; --number.exponent) {
    number.digits *= 10;
  }
  if (number.exponent != unit || magnitude(number.digits) >= 10 * ten_to_the_36) {
    return std::nullopt;
  }
  return number.digits;
}

std::optional<std::int64_t> Decimal::to_integer() const {
  using Limits = std::numeric_limits<std::int64_t>;
  const std::optional<Int128> whole = in_units_of(0);
  if (!whole || *whole < Limits::min() || *whole > Limits::max()) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*whole);
}

std::optional<double> Decimal::to_real() const {
  // Through text, since from_chars rounds once and a multiplication by a power of ten would round twice.
  const std::string text = fmt::format("{}e{}", digits, exponent);
  double real = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), real).ec != std::errc()) {
    return std::nullopt;
  }
  return real;
}

}  // namespace opsweep::reader
