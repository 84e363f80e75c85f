#include "harness/yaml/number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>

#include "harness/core/errors.hpp"
#include "harness/core/nearest_word.hpp"

namespace opsweep::reader {
namespace {

struct Unit {
  std::string_view name;
  Decimal factor;
};

constexpr std::array size_units{
    Unit{"k", {1, 3}},       Unit{"m", {1, 6}},       Unit{"g", {1, 9}},       Unit{"t", {1, 12}},
    Unit{"ki", {1LL << 10}}, Unit{"mi", {1LL << 20}}, Unit{"gi", {1LL << 30}}, Unit{"ti", {1LL << 40}},
};
constexpr std::array time_units{
    Unit{"us", {1, -6}}, Unit{"ms", {1, -3}}, Unit{"s", {1}},    Unit{"sec", {1}},
    Unit{"m", {60}},     Unit{"min", {60}},   Unit{"h", {3600}}, Unit{"d", {86400}},
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads one number, in lower case, from left to right.
class NumberParser {
 public:
  NumberParser(std::string_view text, Quantity quantity) : rest_(text), quantity_(quantity) {}

  Decimal parse() {
    const int sign = take_sign();
    Decimal number = take("0x") ? take_hexadecimal() : take_decimal();
    number.digits *= sign;
    take(" ");
    return rest_.empty() ? number : number * unit();
  }

 private:
  struct Digits {
    Int128 value = 0;
    int count = 0;
  };

  [[nodiscard]] bool wants_integer() const {
    return quantity_ == Quantity::count || quantity_ == Quantity::bytes;
  }

  [[noreturn]] void refuse_spelling() const {
    if (quantity_ == Quantity::seconds) {
      throw InputError("not a duration; write it like 500ms, 60s, 55m or 1.5h");
    }
    throw InputError(wants_integer()
                         ? "not a whole number; write it like 1000, 1_000, 1e6, 2^20, 128M or 4GiB"
                         : "not a number; write it like 0.25, 25%, 1e-3 or 2^-4");
  }

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    rest_.remove_prefix(found ? prefix.size() : 0);
    return found;
  }

  int take_sign() {
    if (take("-")) {
      return -1;
    }
    take("+");
    return 1;
  }

  /// Appends digits to `leading`. An underscore may stand between two of them.
  Digits take_digits(Int128 leading = 0) {
    Digits digits{.value = leading};
    while (!rest_.empty() && is_digit(rest_[0])) {
      if (digits.value > Int128{1} << 118) {
        throw InputError("has too many digits");
      }
      digits.value = (digits.value * 10) + (rest_[0] - '0');
      ++digits.count;
      rest_.remove_prefix(rest_.size() > 2 && rest_[1] == '_' && is_digit(rest_[2]) ? 2 : 1);
    }
    return digits;
  }

  int take_exponent() {
    constexpr int largest_exponent = 400;
    const int sign = take_sign();
    const Digits digits = take_digits();
    if (digits.count == 0) {
      refuse_spelling();
    }
    if (digits.value > largest_exponent) {
      throw InputError("the exponent is out of range");
    }
    return sign * static_cast<int>(digits.value);
  }

  Decimal take_hexadecimal() {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value, 16);
    if (error != std::errc() || end != rest_.end()) {
      refuse_spelling();
    }
    rest_ = {};
    return {.digits = value};
  }

  Decimal take_power(Int128 base) {
    const int exponent = take_exponent();
    if (exponent < 0 && base != 2 && base != 10) {
      throw InputError("only 2 and 10 take a negative exponent");
    }
    const Decimal factor =
        exponent < 0 ? Decimal{.digits = 10 / base, .exponent = -1} : Decimal{.digits = base};
    Decimal power{.digits = 1};
    for (int i = 0; i < std::max(exponent, -exponent); ++i) {
      power = power * factor;
    }
    return power;
  }

  Decimal take_decimal() {
    const Digits whole = take_digits();
    if (whole.count > 0 && take("^")) {
      return take_power(whole.value);
    }
    const Digits fraction = take(".") ? take_digits(whole.value) : Digits{.value = whole.value};
    if (whole.count + fraction.count == 0) {
      refuse_spelling();
    }
    if (wants_integer() && whole.value != 0 && whole.count <= 3 && fraction.count == 3 && rest_.empty()) {
      throw InputError("the point could be a decimal point or a thousands separator; write 1000 or 1_000");
    }
    return {.digits = fraction.value, .exponent = (take("e") ? take_exponent() : 0) - fraction.count};
  }

  [[nodiscard]] Decimal unit() const {
    if (quantity_ == Quantity::real && rest_ == "%") {
      return {.digits = 1, .exponent = -2};
    }
    if (quantity_ == Quantity::bytes && rest_ == "b") {
      return {.digits = 1};
    }
    if (quantity_ == Quantity::count && rest_ == "b") {
      throw InputError("B could mean bytes or billions; leave it out, or write G for 10^9");
    }
    const bool is_time = quantity_ == Quantity::seconds;
    const std::string_view name =
        !is_time && rest_.ends_with('b') ? rest_.substr(0, rest_.size() - 1) : rest_;
    for (const Unit& unit : is_time ? time_units : size_units) {
      if (unit.name == name) {
        return unit.factor;
      }
    }
    refuse_spelling();
  }

  std::string_view rest_;
  Quantity quantity_;
};

}  // namespace

Decimal parse_number(std::string_view text, Quantity quantity) {
  if (text.find(',') != std::string_view::npos) {
    throw InputError(
        "the comma could be a thousands separator, a decimal comma or part of a list; write 1_000, 0.5 or "
        "[1, 2]");
  }
  const std::string lowered = lower_case(text);
  return NumberParser(lowered, quantity).parse();
}

std::int64_t require_integer(const Decimal& number) {
  if (const std::optional<std::int64_t> integer = number.to_integer()) {
    return *integer;
  }
  throw InputError(number.is_whole() ? "does not fit a signed 64-bit integer" : "not a whole number");
}

}  // namespace opsweep::reader
