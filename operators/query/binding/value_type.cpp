#include "operators/query/binding/value_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>

#include "harness/results/csv.hpp"
#include "harness/yaml/date.hpp"

namespace opsweep::query {
namespace {

using TypeKind = ValueType::Kind;
using reader::kSecondsInADay;

const char* plural(const ValueType& type) {
  return std::array{"numbers", "dates", "text"}.at(static_cast<int>(type.kind));
}

i64 common_unit(const ValueType& a, const ValueType& b) {
  return unit_product(a.unit / std::gcd(a.unit, b.unit), b.unit);
}

/// `.` and the digits of `part / unit`, for a unit that is a power of ten above 1.
std::string places_text(i128 part, i64 unit) {
  return unit == 1 ? "" : fmt::format("{}", unit + part).replace(0, 1, 1, '.');
}

std::string moment_text(i128 value, i64 unit) {
  const i128 in_day = (value % unit + unit) % unit;
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(static_cast<i64>((value - in_day) / unit))));
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  if (unit == 1) return text;
  const i64 ticks = unit / kSecondsInADay;
  const auto seconds = static_cast<i64>(in_day / ticks);
  text += fmt::format(" {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (in_day % ticks == 0) return text;
  text += places_text(in_day % ticks, ticks);
  return text.erase(text.find_last_not_of('0') + 1);
}

}  // namespace

ValueType ValueType::of(const StoredColumn& stored) {
  const auto [kind, scale] = stored.column.type;
  if (kind == LogicalType::Kind::text) return {.kind = Kind::text, .dictionary = stored.dictionary};
  ValueType type{.unit = kind == LogicalType::Kind::timestamp ? kSecondsInADay : 1};
  if (kind == LogicalType::Kind::date || kind == LogicalType::Kind::timestamp) type.kind = Kind::moment;
  for (int place = 0; place < scale; ++place) type.unit = unit_product(type.unit, 10);
  return type;
}

std::string ValueType::cell(i128 value) const {
  if (kind == Kind::text) return csv_cell(dictionary->at(static_cast<std::size_t>(value)));
  if (kind == Kind::moment) return moment_text(value, unit);
  if (is_quotient) return fmt::format("{}", static_cast<double>(static_cast<long double>(value) / unit));
  const i128 size = value < 0 ? -value : value;
  return fmt::format("{}{}{}", value < 0 ? "-" : "", size / unit, places_text(size % unit, unit));
}

ValueType common_type(const ValueType& a, const ValueType& b) {
  if (a.kind != b.kind) throw InputError(fmt::format("it mixes {} with {}", plural(a), plural(b)));
  ValueType common{a.kind, common_unit(a, b), a.is_quotient || b.is_quotient, a.dictionary};
  if (a.kind != TypeKind::text || *a.dictionary == *b.dictionary) return common;
  std::vector<std::string> words;
  std::ranges::set_union(*a.dictionary, *b.dictionary, std::back_inserter(words));
  common.dictionary = std::make_shared<const std::vector<std::string>>(std::move(words));
  return common;
}

ValueType arithmetic_type(std::string_view sign, const ValueType& a, const ValueType& b) {
  const bool is_quotient = a.is_quotient || b.is_quotient || sign == "/";
  if (a.kind == TypeKind::number && b.kind == TypeKind::number) {
    const i64 unit = sign == "*" ? unit_product(a.unit, b.unit) : sign == "/" ? a.unit : common_unit(a, b);
    return {TypeKind::number, unit, is_quotient};
  }
  const bool are_whole =
      a.unit == 1 && b.unit == 1 && !is_quotient && a.kind != TypeKind::text && b.kind != TypeKind::text;
  if (are_whole && sign == "-" && a.kind == b.kind) return {};
  if (are_whole && a.kind != b.kind && (sign == "+" || (sign == "-" && a.kind == TypeKind::moment)))
    return {TypeKind::moment};
  throw InputError(fmt::format(
      "`{}` on {} and {} is not supported; only whole days can be added to a date, or lie between two", sign,
      plural(a), plural(b)));
}

i64 unit_product(i128 a, i128 b) {
  i64 product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    throw InputError("it needs more than the 18 decimal places that fit 64 bits");
  return product;
}

}  // namespace opsweep::query
