// A plan with its names looked up and its types settled. The reference and the variants all start from it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operators/query/binding/scope.hpp"
#include "operators/query/plan/plan.hpp"

namespace opsweep::query {

struct Step {
  Term term;                          ///< A filter's condition, or the key that a join looks up.
  std::optional<std::size_t> joined;  ///< The pipeline whose table it is looked up in.
  double selectivity;                 ///< An estimate.
  std::string text;
};

/// The way of one table's rows through their steps.
struct Pipeline {
  std::string alias;
  const Table* table = nullptr;
  std::size_t parent = 0;  ///< The pipeline that joins it.
  std::vector<Step> steps{};
  /// For a joined table: its key, and the fields, its own or those of the tables that it joins, that are used
  /// later.
  Term key{};
  std::vector<std::size_t> carried{};

  [[nodiscard]] double selectivity() const;
};

struct Aggregate {
  enum class Kind : u8 { count, sum, min, max };
  Kind kind;
  Term term;

  bool operator==(const Aggregate&) const = default;
};

/// An expression on a group's cells, which are its keys and then its aggregates.
struct Formula {
  enum class Op : u8 { cell, constant, add, subtract, multiply, divide };
  Op op;
  i64 value = 0;
  ValueType type{};
  std::vector<Formula> operands{};
};

struct Query {
  struct Output {
    std::string name;
    Formula formula;
  };
  struct SortKey {
    Formula formula;
    bool is_descending = false;
  };
  /// A table with the columns that any pipeline reads.
  struct Input {
    const Table* table;
    std::vector<const StoredColumn*> columns;
  };

  std::vector<Field> fields;
  /// The first is the large table's. A pipeline comes before those that it joins.
  std::vector<Pipeline> pipelines;
  std::vector<Term> keys;
  std::vector<Aggregate> aggregates;
  std::vector<Output> outputs;
  /// The keys come last, so that no two groups tie.
  std::vector<SortKey> order;
  std::optional<u64> limit;
  std::vector<Input> inputs;

  /// For a plan whose steps are chosen. Throws InputError.
  static Query bind(const Plan& plan, const Catalog& catalog);

  [[nodiscard]] const Input& input(const Table& table) const;
  /// Where a field is among the columns of its table's input.
  [[nodiscard]] std::size_t column_of(std::size_t field) const;
  /// The pipeline, of those that `pipeline` joins, that carries a field. It is empty for one of its own.
  [[nodiscard]] std::optional<std::size_t> carrier(std::size_t field, std::size_t pipeline) const;
  [[nodiscard]] std::size_t cells() const { return keys.size() + aggregates.size(); }
};

/// Gives a plan that lists tables and conditions its steps: the tables that are joined on unique keys, and
/// the most selective step first. Throws InputError.
Plan with_steps(Plan plan, const Catalog& catalog);

/// The parts of a condition that must all hold, with those on the same columns together.
std::vector<Expression> filters_in(const Expression& condition);

/// Calls `bind`, and puts the expression in front of the cause of its InputError.
template <class Bind>
decltype(auto) naming(const Expression& expression, const Bind& bind) {
  try {
    return bind();
  } catch (const InputError& error) {
    throw InputError(expression.text().substr(0, 200).insert(0, "in `").append("`: ").append(error.what()));
  }
}

}  // namespace opsweep::query
