// The four columns of `lineitem` that the query reads, generated or imported.
#pragma once

#include <string>

#include "harness/experiment/case.hpp"
#include "harness/relation/relation.hpp"
#include "harness/results/outcome.hpp"
#include "operators/tpch_q6/arguments.hpp"

namespace opsweep {

/// The most decimal places that an imported column may have.
constexpr int kMaxQ6Scale = 6;

/// In the order of Q6Column.
std::vector<std::string> lineitem_column_names();

std::vector<Column> lineitem_of(const Case& c);

/// The decimal places of each column.
struct LineitemScales {
  int discount;
  int quantity;
  int price;

  static LineitemScales of(const Relation& lineitem);

  [[nodiscard]] Q6Conditions conditions() const;
  /// Writes the revenue exactly, with four decimal places or more.
  [[nodiscard]] Answers answers(const Totals& totals) const;
};

constexpr i64 power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

}  // namespace opsweep
