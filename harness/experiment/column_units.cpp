#include "harness/experiment/column_units.hpp"

#include <fmt/core.h>

#include "harness/yaml/date.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep {
namespace {

using namespace reader;

/// The integer next to `number / divisor` on the inner side of the bound.
std::int64_t rounded_inwards(Decimal number, Int128 divisor, Bound bound) {
  for (; number.exponent < 0 && divisor < Int128{1} << 120; ++number.exponent) divisor *= 10;
  const std::optional<Int128> dividend = Decimal{number.digits, std::max(number.exponent, 0)}.in_units_of(0);
  if (!dividend) throw InputError("does not fit a signed 64-bit integer");
  const Int128 rest = *dividend % divisor;
  const int step = bound == Bound::lower ? int{rest > 0} : -int{rest < 0};
  return require_integer({.digits = *dividend / divisor + step});
}

std::int64_t stored_bound(const std::string& text, Bound bound, const ColumnSource& column) {
  using Kind = LogicalType::Kind;
  const auto [kind, scale] = column.type;
  const bool holds_moments = kind == Kind::date || kind == Kind::timestamp;
  const Decimal unit{.digits = 1, .exponent = scale};
  if (const std::optional<Decimal> seconds = parse_moment(text)) {
    if (!holds_moments) {
      throw InputError(
          fmt::format("it is a date, and no columns.json beside {} says that it holds dates", column.label));
    }
    return rounded_inwards(*seconds * unit, kind == Kind::date ? kSecondsInADay : 1, bound);
  }
  if (kind == Kind::decimal) return rounded_inwards(parse_number(text, Quantity::real) * unit, 1, bound);
  try {
    return require_integer(parse_number(text, Quantity::count));
  } catch (const InputError& error) {
    if (holds_moments) throw InputError(fmt::format("{} holds dates; write one as 1994-01-31", column.label));
    throw InputError(
        fmt::format("{}, and no columns.json beside {} gives it decimal places", error.what(), column.label));
  }
}

}  // namespace

bool spells_stored_value(std::string_view text) {
  // The point in 1.5k or 2.5e3 only shortens a whole number.
  if (text.find('.') != std::string_view::npos && text.find_first_not_of("+-._0123456789") == text.npos)
    return false;
  try {
    return parse_number(text, Quantity::count).is_whole();
  } catch (const InputError&) {
    return false;
  }
}

void resolve_bound(Case& c, std::string_view name, Bound bound, const ColumnSource& column) {
  if (!c.optional_integer(name)) {
    try {
      c.derive(name, stored_bound(c.word(name), bound, column));
    } catch (const InputError& error) {
      throw SettingError(std::string(name), error.what());
    }
  } else if (column.type.kind == LogicalType::Kind::decimal && c.integer(name) != 0) {
    c.warn(
        fmt::format("`{}` is a whole number, so it bounds the stored integers of {}, which are 1{} times "
                    "its values. To give it in the column's units, write it with a decimal point",
                    name, column.label, std::string(column.type.scale, '0')));
  }
}

}  // namespace opsweep
