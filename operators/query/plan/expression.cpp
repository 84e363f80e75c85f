#include "operators/query/plan/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/core/identifier.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep::query {
namespace {

std::string in_quotes(const std::string& text, char quote) {
  std::string quoted(1, quote);
  for (const char letter : text) quoted.append(letter == quote ? 2 : 1, letter);
  return quoted += quote;
}

constexpr int kComparisonBinding = 4;

/// A higher number binds more tightly.
int binding_of(const Expression& e) {
  if (e.kind != Expression::Kind::call || e.is_aggregate() || e.is("case")) return 8;
  if (e.is("or")) return 1;
  if (e.is("and")) return 2;
  if (e.is("not")) return 3;
  if (e.is("+") || e.is("-")) return e.operands.size() == 1 ? 7 : 5;
  return e.is("*") || e.is("/") ? 6 : kComparisonBinding;
}

std::string call_text(const Expression& e) {
  const int binding = binding_of(e);
  const auto operand = [&](std::size_t i) {
    const int own = binding_of(e.operands[i]);
    const bool may_be_equal = i == 0 && e.operands.size() > 1 && binding != kComparisonBinding;
    const bool is_bare = own > binding || (own == binding && may_be_equal);
    return is_bare ? e.operands[i].text() : fmt::format("({})", e.operands[i].text());
  };
  const auto listed = [&](std::size_t first, const std::string& separator) {
    std::string text = operand(first);
    for (std::size_t i = first + 1; i < e.operands.size(); ++i) text.append(separator).append(operand(i));
    return text;
  };
  if (e.is_aggregate()) return fmt::format("{}({})", e.name, e.operands.empty() ? "*" : e.operands[0].text());
  if (e.is("case")) {
    std::string text = "case";
    for (std::size_t i = 0; i + 1 < e.operands.size(); i += 2)
      text += fmt::format(" when {} then {}", e.operands[i].text(), e.operands[i + 1].text());
    return fmt::format("{} else {} end", text, e.operands.back().text());
  }
  if (e.is("between")) return fmt::format("{} between {}", operand(0), listed(1, " and "));
  if (e.is("in")) return fmt::format("{} in ({})", operand(0), listed(1, ", "));
  if (e.operands.size() == 1) return (e.is("not") ? "not " : e.name) + operand(0);
  return listed(0, fmt::format(" {} ", e.name));
}

}  // namespace

bool Expression::is_aggregate() const {
  return is("sum") || is("count") || is("min") || is("max") || is("avg");
}

bool Expression::has_aggregate() const {
  return is_aggregate() || std::ranges::any_of(operands, &Expression::has_aggregate);
}

std::vector<Expression> Expression::split(std::string_view call) const {
  if (!is(call)) return {*this};
  std::vector<Expression> parts;
  for (const Expression& operand : operands)
    std::ranges::move(operand.split(call), std::back_inserter(parts));
  return parts;
}

std::vector<const Expression*> Expression::columns() const {
  if (kind == Kind::column) return {this};
  std::vector<const Expression*> all;
  for (const Expression& operand : operands) std::ranges::copy(operand.columns(), std::back_inserter(all));
  return all;
}

std::string Expression::text() const {
  if (kind == Kind::column) return (table.empty() ? "" : name_text(table) + '.') + name_text(name);
  if (kind == Kind::number) return name;
  if (kind == Kind::text) return in_quotes(name, '\'');
  if (kind == Kind::call) return call_text(*this);
  return fmt::format("{} {}", name.find(':') == std::string::npos ? "date" : "timestamp",
                     in_quotes(name, '\''));
}

Expression joined(std::string_view call, std::vector<Expression> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  return {.name = std::string(call), .operands = std::move(parts)};
}

std::string name_text(const std::string& name) {
  constexpr std::array kKeywords{"and", "as",   "asc", "between", "case", "desc", "else", "end", "false",
                                 "in",  "like", "not", "null",    "or",   "then", "true", "when"};
  return is_identifier(name) && std::ranges::count(kKeywords, lower_case(name)) == 0 ? name
                                                                                     : in_quotes(name, '"');
}

std::string Item::text() const {
  return fmt::format("{}{}{}{}", expression.text(), alias.empty() ? "" : " as ",
                     alias.empty() ? "" : name_text(alias), is_descending ? " desc" : "");
}

}  // namespace opsweep::query
