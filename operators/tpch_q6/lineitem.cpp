#include "operators/tpch_q6/lineitem.hpp"

#include <fmt/core.h>

#include <chrono>

namespace opsweep {
namespace {

using namespace std::chrono_literals;

constexpr u64 kRowsPerScaleFactor = 6'000'000;

constexpr i32 day_number(std::chrono::year_month_day date) {
  return static_cast<i32>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The distributions of clause 4.2.3 of the TPC-H specification, with every row drawn on its own.
std::vector<Column> generated_lineitem(u64 rows, u64 seed) {
  const auto column = [&](u32 stream, Choices base, Choices offset, Choices factor, LogicalType type) {
    return Column({.pattern = Pattern::bounded,
                   .rows = rows,
                   .seed = seed,
                   .stream = stream,
                   .base = base,
                   .offset = offset,
                   .factor = factor},
                  type);
  };
  constexpr auto kOrderDates = Choices::between(day_number(1992y / 1 / 1), day_number(1998y / 8 / 2));
  constexpr auto kQuantities = Choices::between(1, 50);
  constexpr LogicalType kCents{LogicalType::Kind::decimal, 2};
  // A price is the row's quantity times a part's retail price in cents, so those two share a stream.
  return {column(kShipDate, kOrderDates, Choices::between(1, 121), {1}, {LogicalType::Kind::date}),
          column(kDiscount, Choices::between(0, 10), {}, {1}, kCents),
          column(kQuantity, {1}, {}, kQuantities, {}),
          column(kQuantity, Choices::between(90'000, 110'000), {.count = 1000, .step = 100}, kQuantities,
                 kCents)};
}

}  // namespace

std::vector<std::string> lineitem_column_names() {
  return {"l_shipdate", "l_discount", "l_quantity", "l_extendedprice"};
}

std::vector<Column> lineitem_of(const Case& c) {
  const TableSource* given = c.table("lineitem");
  if (given == nullptr) {
    return generated_lineitem(share_of_rows(c.real("scale_factor"), kRowsPerScaleFactor), c.count("seed"));
  }
  std::vector<Column> table;
  table.reserve(given->columns.size());
  for (const ColumnSource& source : given->columns) table.emplace_back(source, sizeof(i32));
  return table;
}

LineitemScales LineitemScales::of(const Relation& lineitem) {
  const auto scale = [&](Q6Column column) { return lineitem.columns[column].type.scale; };
  return {scale(kDiscount), scale(kQuantity), scale(kPrice)};
}

Q6Conditions LineitemScales::conditions() const {
  using Range = Between<i32>;
  return {{day_number(1994y / 1 / 1), day_number(1994y / 12 / 31)},
          Range::clipped(ceil_div<i64>(5 * power_of_ten(discount), 100), 7 * power_of_ten(discount) / 100),
          Range::clipped(std::numeric_limits<i64>::min(), 24 * power_of_ten(quantity) - 1)};
}

Answers LineitemScales::answers(const Totals& totals) const {
  const int places = price + discount;
  const bool negative = static_cast<i64>(totals.sum) < 0;
  const std::string digits = fmt::format("{:0{}}", negative ? -totals.sum : totals.sum, places + 1);
  const std::size_t point = digits.size() - places;
  return {{"matches", std::to_string(totals.matches)},
          {"revenue",
           fmt::format("{}{}.{:0<4}", negative ? "-" : "", digits.substr(0, point), digits.substr(point))}};
}

}  // namespace opsweep
