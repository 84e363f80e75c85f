// A query's plan as it is written, before its names are looked up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operators/query/plan/expression.hpp"
#include "ptx/portable.hpp"

namespace opsweep::query {

constexpr std::size_t kMaxTablesInPlan = 12;

struct TableName {
  std::string table;
  std::string alias;  ///< The table's own name, unless another is given.
};

/// A filter, or a join with a table whose rows have passed steps of their own.
struct PlanStep {
  Expression condition;
  std::optional<TableName> joined{};
  std::vector<PlanStep> steps{};
};

struct Plan {
  /// With more than one table, or with `where`, the steps are still to be chosen.
  std::vector<TableName> from;
  std::optional<Expression> where;
  std::vector<PlanStep> steps;
  std::vector<Expression> group_by;
  std::vector<Item> select;
  std::vector<Item> order_by;
  std::optional<u64> limit;

  /// Messages call it `source`, with a line if it is a file. Throws InputError.
  static Plan parse(const std::string& yaml, const std::string& source, bool is_file);

  /// For a plan whose steps are chosen. Plans that mean the same give the same text.
  [[nodiscard]] std::string yaml() const;
  /// The steps in short: each joined table, and the columns of each filter.
  [[nodiscard]] std::string order() const;
};

}  // namespace opsweep::query
