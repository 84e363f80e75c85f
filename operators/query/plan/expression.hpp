#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opsweep::query {

/// An expression as it was written, in SQL's syntax.
struct Expression {
  enum class Kind : std::uint8_t { column, number, text, moment, call };

  Kind kind = Kind::call;
  /// The column's name, the literal without its quotes, or the operator or function in lower case. The
  /// operands of `case` are each condition with its value, and then the value for `else`.
  std::string name;
  std::vector<Expression> operands{};
  std::string table{};  ///< For a column, if it is named.

  [[nodiscard]] bool is(std::string_view call) const { return kind == Kind::call && name == call; }
  [[nodiscard]] bool is_aggregate() const;
  [[nodiscard]] bool has_aggregate() const;
  /// The operands of `and` or `or`, or else the expression itself.
  [[nodiscard]] std::vector<Expression> split(std::string_view call) const;
  /// In order, with repeats.
  [[nodiscard]] std::vector<const Expression*> columns() const;
  /// It reads back as the same expression.
  [[nodiscard]] std::string text() const;

  bool operator==(const Expression&) const = default;
};

/// The reverse of `split`, for one part or more.
Expression joined(std::string_view call, std::vector<Expression> parts);

/// With quotes if it needs them.
std::string name_text(const std::string& name);

/// An expression with what follows it in `select`, `order_by` or `from`.
struct Item {
  Expression expression;
  std::string alias{};
  bool is_descending = false;

  [[nodiscard]] std::string text() const;
};

/// Throws InputError with the cause alone.
Item parse_item(std::string_view text);

}  // namespace opsweep::query
