#include "operators/query/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/results/csv.hpp"

namespace opsweep::query {
namespace {

/// A formula gives `real` if it has a division above the aggregates, and otherwise `exact`.
struct Number {
  i128 exact = 0;
  double real = 0;
  bool is_real = false;
  bool is_null = false;

  /// As in DuckDB, NaN comes after every number.
  [[nodiscard]] auto sort_key() const {
    return std::tuple(exact, std::isnan(real), std::isnan(real) ? 0 : real);
  }
};

double real_of(const Number& number, const ValueType& type) {
  return number.is_real ? number.real
                        : static_cast<double>(static_cast<long double>(number.exact) / type.unit);
}

/// `cells` is null for the one row of a query with no keys, which no row has passed.
Number evaluate(const Query& query, const Formula& formula, const i128* cells) {
  using enum Formula::Op;
  if (formula.op == constant) return {formula.value};
  if (formula.op == cell && cells != nullptr) return {cells[formula.value]};
  if (formula.op == cell) return {.is_null = query.aggregates[formula.value].kind != Aggregate::Kind::count};

  const Formula& left = formula.operands[0];
  const Formula& right = formula.operands[1];
  Number a = evaluate(query, left, cells);
  Number b = evaluate(query, right, cells);
  if (a.is_null || b.is_null) return {.is_null = true};
  if (formula.type.is_quotient) {
    const double x = real_of(a, left.type);
    const double y = real_of(b, right.type);
    if (formula.op == multiply || formula.op == divide)
      return {.real = formula.op == divide ? x / y : x * y, .is_real = true};
    return {.real = formula.op == add ? x + y : x - y, .is_real = true};
  }
  const i128 sign = formula.op == subtract ? -1 : 1;
  const bool overflows =
      formula.op == multiply
          ? __builtin_mul_overflow(a.exact, b.exact, &a.exact)
          : __builtin_mul_overflow(a.exact, formula.type.unit / left.type.unit, &a.exact) ||
                __builtin_mul_overflow(b.exact, sign * (formula.type.unit / right.type.unit), &b.exact) ||
                __builtin_add_overflow(a.exact, b.exact, &a.exact);
  if (overflows) throw Unsupported("arithmetic on the aggregates overflows 128 bits");
  return a;
}

/// The first cells of the first `count` groups in the query's order.
std::vector<const i128*> in_order(const Query& query, const Groups& groups, u64 count) {
  std::vector<const i128*> starts;
  for (std::size_t at = 0; at < groups.size(); at += query.cells()) starts.push_back(&groups[at]);
  const auto precedes = [&](const i128* a, const i128* b) {
    for (const auto& [formula, is_descending] : query.order) {
      const auto x = evaluate(query, formula, a).sort_key();
      const auto y = evaluate(query, formula, b).sort_key();
      if (x != y) return (x < y) != is_descending;
    }
    return false;
  };
  if (count < starts.size()) {
    std::ranges::nth_element(starts, starts.begin() + static_cast<std::ptrdiff_t>(count), precedes);
    starts.resize(count);
  }
  std::ranges::sort(starts, precedes);
  return starts;
}

std::string csv_of(const Query& query, const Groups& groups, u64 rows) {
  std::string csv;
  const auto add_line = [&](const auto& cell_of) {
    const std::size_t start = csv.size();
    for (const Query::Output& output : query.outputs)
      csv.append(&output == query.outputs.data() ? "" : ",").append(cell_of(output));
    // Readers would pass over an empty line.
    csv += csv.size() == start ? "\"\"\n" : "\n";
  };
  add_line([](const Query::Output& output) { return csv_cell(output.name); });
  std::vector<const i128*> starts = in_order(query, groups, rows);
  starts.resize(rows);
  for (const i128* cells : starts) {
    add_line([&](const Query::Output& output) -> std::string {
      const Number number = evaluate(query, output.formula, cells);
      if (number.is_null) return "";
      if (number.is_real) return std::isnan(number.real) ? "nan" : fmt::format("{}", number.real);
      return output.formula.type.cell(number.exact);
    });
  }
  return csv;
}

}  // namespace

void keep_first(const Query& query, Groups& groups) {
  if (!query.limit) return;
  Groups kept;
  for (const i128* cells : in_order(query, groups, *query.limit))
    kept.insert(kept.end(), cells, cells + query.cells());
  groups = std::move(kept);
}

Result result_of(const Query& query, Groups groups) {
  Checksum all;
  for (std::size_t at = 0; at < groups.size(); at += query.cells()) {
    Checksum group;
    for (i64 i = 0; std::cmp_less(i, query.cells()); ++i)
      group.add_row({i, static_cast<i64>(groups[at + i]), static_cast<i64>(groups[at + i] >> 64)});
    all.add_row({static_cast<i64>(group.low), static_cast<i64>(group.high)});
    // An overflow is to end the case before it is timed.
    for (const Query::Output& output : query.outputs) evaluate(query, output.formula, &groups[at]);
  }
  const u64 rows = query.keys.empty() && query.limit != 0 ? 1 : groups.size() / query.cells();
  return {.answers = {{"rows", std::to_string(rows)}},
          .output = all,
          .answer_table = [&query, rows, groups = std::move(groups)] { return csv_of(query, groups, rows); }};
}

}  // namespace opsweep::query
