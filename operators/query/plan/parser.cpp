// Reads the expressions in a plan, by recursive descent.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "harness/core/errors.hpp"
#include "harness/core/nearest_word.hpp"
#include "operators/query/plan/expression.hpp"

namespace opsweep::query {
namespace {

bool is_in_name(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

class Parser {
  using Kind = Expression::Kind;

 public:
  explicit Parser(std::string_view text) : rest_(text) { skip(0); }

  Item item() {
    Item item{any_of()};
    if (take("as")) item.alias = name();
    item.is_descending = !take("asc") && take("desc");
    if (!rest_.empty()) refuse("expected an operator or the end");
    return item;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(rest_.empty() ? fmt::format("{} at the end", cause)
                                   : fmt::format("{} at `{:.30}`", cause, rest_));
  }

  void skip(std::size_t letters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n", letters), rest_.size()));
  }

  [[nodiscard]] std::string_view word() const {
    return {rest_.begin(), std::ranges::find_if_not(rest_, is_in_name)};
  }

  bool take(std::string_view token) {
    const bool is_next = is_in_name(token.front()) ? lower_case(word()) == token : rest_.starts_with(token);
    if (is_next) skip(token.size());
    return is_next;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse(fmt::format("expected `{}`", token));
  }

  /// Everything that walks an expression recurses.
  void descend() {
    constexpr int kMaxDepth = 200;
    if (++depth_ > kMaxDepth) refuse(fmt::format("it is nested more than {} deep", kMaxDepth));
  }

  std::string quoted() {
    const char quote = rest_.front();
    std::string text;
    for (std::size_t i = 1; i < rest_.size(); text += rest_[i++]) {
      if (rest_[i] != quote) continue;
      ++i;
      if (rest_.substr(i).starts_with(quote)) continue;
      skip(i);
      return text;
    }
    refuse("the quote is not closed");
  }

  std::string name() {
    if (rest_.starts_with('"')) return quoted();
    std::string text(word());
    if (text.empty()) refuse("expected a name, a number or a 'text'");
    skip(text.size());
    return text;
  }

  static Expression call(std::string_view name, std::vector<Expression> operands) {
    return {.name = std::string(name), .operands = std::move(operands)};
  }

  Expression list_of(std::string_view operation, Expression (Parser::*part)()) {
    std::vector<Expression> parts{(this->*part)()};
    while (take(operation)) parts.push_back((this->*part)());
    return joined(operation, std::move(parts));
  }

  Expression any_of() {
    descend();
    Expression e = list_of("or", &Parser::all_of);
    --depth_;
    return e;
  }

  Expression all_of() { return list_of("and", &Parser::negation); }

  Expression prefixed(std::string_view prefix, Expression (Parser::*operand)()) {
    bool is_odd = false;
    while (take(prefix)) is_odd = !is_odd;
    return is_odd ? call(prefix, {(this->*operand)()}) : (this->*operand)();
  }

  Expression negation() { return prefixed("not", &Parser::comparison); }

  Expression comparison() {
    Expression left = sum();
    for (const std::string_view sign : {"<=", ">=", "<>", "!=", "=", "<", ">"}) {
      if (take(sign)) return call(sign == "!=" ? "<>" : sign, {std::move(left), sum()});
    }
    const bool is_negated = take("not");
    Expression test;
    if (take("between")) {
      test = call("between", {std::move(left), sum()});
      expect("and");
      test.operands.push_back(sum());
    } else if (take("like")) {
      test = call("like", {std::move(left), sum()});
    } else if (take("in")) {
      expect("(");
      test = call("in", {std::move(left), sum()});
      while (take(",")) test.operands.push_back(sum());
      expect(")");
    } else {
      if (is_negated) refuse("expected `between`, `in` or `like`");
      return left;
    }
    return is_negated ? call("not", {std::move(test)}) : test;
  }

  Expression chain(std::string_view signs, Expression (Parser::*operand)()) {
    const int outer_depth = depth_;
    Expression e = (this->*operand)();
    while (!rest_.empty() && signs.find(rest_.front()) != std::string_view::npos) {
      descend();
      const std::string sign(1, rest_.front());
      skip(1);
      e = call(sign, {std::move(e), (this->*operand)()});
    }
    depth_ = outer_depth;
    return e;
  }

  Expression sum() { return chain("+-", &Parser::product); }
  Expression product() { return chain("*/", &Parser::signed_value); }
  Expression signed_value() { return prefixed("-", &Parser::value); }

  Expression choice() {
    Expression e = call("case", {});
    expect("when");
    do {
      e.operands.push_back(any_of());
      expect("then");
      e.operands.push_back(any_of());
    } while (take("when"));
    if (!take("else"))
      refuse("CASE without ELSE is not supported, since there are no nulls; expected `else`");
    e.operands.push_back(any_of());
    expect("end");
    return e;
  }

  Expression aggregate(const std::string& function) {
    Expression e = call(function, {});
    if (!e.is_aggregate())
      throw InputError(fmt::format(
          "the function `{}` is not supported; there are sum, count, min, max and avg", function));
    if (take("distinct")) throw InputError("DISTINCT is not supported");
    if (!e.is("count") || !take("*")) e.operands.push_back(any_of());
    expect(")");
    return e;
  }

  Expression value() {
    if (take("(")) {
      Expression inner = any_of();
      expect(")");
      return inner;
    }
    if (rest_.starts_with('\'')) return {Kind::text, quoted()};
    if (const std::string digits(rest_.substr(0, rest_.find_first_not_of("0123456789."))); !digits.empty()) {
      skip(digits.size());
      return {Kind::number, digits};
    }
    if (take("case")) return choice();
    if (take("true")) return {Kind::number, "1"};
    if (take("false")) return {Kind::number, "0"};
    if (take("null")) throw InputError("NULL is not supported");
    std::string first = name();
    const std::string lowered = lower_case(first);
    if ((lowered == "date" || lowered == "timestamp") && rest_.starts_with('\''))
      return {Kind::moment, quoted()};
    if (take("(")) return aggregate(lowered);
    if (!take(".")) return {Kind::column, std::move(first)};
    return {.kind = Kind::column, .name = name(), .table = std::move(first)};
  }

  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Item parse_item(std::string_view text) { return Parser(text).item(); }

}  // namespace opsweep::query
