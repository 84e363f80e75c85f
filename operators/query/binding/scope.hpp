#pragma once

#include <string>
#include <utility>
#include <vector>

#include "operators/query/binding/value_type.hpp"
#include "operators/query/plan/expression.hpp"

namespace opsweep::query {

/// A column of one of the query's tables. A table that is joined twice gives two of each.
struct Field {
  std::size_t pipeline;
  const StoredColumn* stored;
  /// Its values in the rows that have passed their own table's filters so far.
  Range bounds;
};

struct Typed {
  Term term;
  ValueType type{};
};

/// The tables whose columns an expression may name. Its functions throw InputError with the cause alone.
struct Scope {
  struct Member {
    std::string alias;
    const Table* table;
    std::size_t pipeline;
  };

  std::vector<Field>& fields;  ///< Binding adds those that it meets.
  std::vector<Member> members{};

  [[nodiscard]] const Member& owner(const Expression& column) const;
  [[nodiscard]] Typed bind(const Expression& expression) const;
  [[nodiscard]] Term condition(const Expression& expression) const;
};

/// Both values in their common type, so that their integers compare as they do.
std::pair<Term, Term> aligned(const Typed& a, const Typed& b);

/// SQL's LIKE: `%` stands for any text, and `_` for any one character.
bool is_like(std::string_view text, std::string_view pattern);

}  // namespace opsweep::query
