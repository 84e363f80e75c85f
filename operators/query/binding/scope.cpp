#include "operators/query/binding/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/yaml/date.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep::query {
namespace {

bool is_constant(const Typed& value) { return value.term.op == Term::Op::constant; }

Typed literal(const reader::Decimal& number, ValueType type) {
  for (int place = number.exponent; place < 0; ++place) type.unit = unit_product(type.unit, 10);
  return {constant(reader::require_integer({number.digits, std::max(number.exponent, 0)})), type};
}

Typed moment_literal(const std::string& text) {
  const std::optional<reader::Decimal> seconds = reader::parse_moment(text);
  if (!seconds) throw InputError(fmt::format("'{}' is not a date; write one as 1994-01-31", text));
  if (text.find(':') != std::string::npos)
    return literal(*seconds, {ValueType::Kind::moment, reader::kSecondsInADay});
  return {constant(static_cast<i64>(seconds->digits / reader::kSecondsInADay)), {ValueType::Kind::moment}};
}

Term converted(const Typed& value, const ValueType& type) {
  if (type.kind != ValueType::Kind::text) return value.term * constant(type.unit / value.type.unit);
  if (value.type.dictionary->size() == type.dictionary->size()) return value.term;
  std::vector<i32> codes;
  for (const std::string& word : *value.type.dictionary)
    codes.push_back(
        static_cast<i32>(std::ranges::lower_bound(*type.dictionary, word) - type.dictionary->begin()));
  return recoded(value.term, std::move(codes));
}

/// The nearest integers of `type` that are not above, and not below, a constant.
std::pair<i128, i128> integers_around(Typed bound, const ValueType& type) {
  if (bound.type.kind == ValueType::Kind::text) {
    const std::string word = bound.type.dictionary->at(bound.term.value);
    if (type.kind == ValueType::Kind::text) {
      const auto [first, end] = std::ranges::equal_range(*type.dictionary, word);
      return {end - type.dictionary->begin() - 1, first - type.dictionary->begin()};
    }
    // As in SQL, a quoted literal takes the type of what it is compared with.
    bound = type.kind == ValueType::Kind::moment ? moment_literal(word)
                                                 : literal(parse_number(word, reader::Quantity::real), {});
  }
  if (bound.type.kind != type.kind) static_cast<void>(common_type(type, bound.type));
  const i128 scaled = i128{bound.term.value} * type.unit;
  const i128 rest = scaled % bound.type.unit;
  return {scaled / bound.type.unit - (rest < 0 ? 1 : 0), scaled / bound.type.unit + (rest > 0 ? 1 : 0)};
}

Term compared(std::string sign, const Typed& left, const Typed& right) {
  if (sign == "<>") return negation(compared("=", left, right));
  if (is_constant(left) && !is_constant(right)) {
    if (sign != "=") sign[0] = sign[0] == '<' ? '>' : '<';
    return compared(sign, right, left);
  }
  if (is_constant(right)) {
    const auto [below, above] = integers_around(right, left.type);
    const i128 low = sign == ">" ? below + 1 : sign[0] == '<' ? Range().low : above;
    const i128 high = sign == "<" ? above - 1 : sign[0] == '>' ? Range().high : below;
    return within(left.term, low, high);
  }
  auto [a, b] = aligned(left, right);
  if (sign == "=") return equal(std::move(a), std::move(b));
  if (sign == ">" || sign == "<=") std::swap(a, b);
  return sign.size() == 1 ? less(std::move(a), std::move(b)) : negation(less(std::move(a), std::move(b)));
}

Term membership(const std::vector<Typed>& values) {
  const Typed& tested = values.front();
  std::vector<Range> ranges;
  std::vector<Term> others;
  for (const Typed& value : std::span(values).subspan(1)) {
    Term match = compared("=", tested, value);
    if (match.op == Term::Op::within && is_constant(value)) {
      ranges.push_back(match.ranges.front());
    } else {
      others.push_back(std::move(match));
    }
  }
  others.push_back(within(tested.term, std::move(ranges)));
  return any_of(std::move(others));
}

Term likeness(const Typed& text, const Typed& pattern) {
  if (!text.type.dictionary || !pattern.type.dictionary || !is_constant(pattern))
    throw InputError("LIKE is supported only between text and a 'pattern'");
  std::vector<Range> ranges;
  for (i64 code = 0; code < std::ssize(*text.type.dictionary); ++code) {
    if (is_like((*text.type.dictionary)[code], pattern.type.dictionary->at(pattern.term.value)))
      ranges.push_back({code, code});
  }
  return within(text.term, std::move(ranges));
}

Typed arithmetic(const std::string& sign, const Typed& a, const Typed& b) {
  ValueType type = arithmetic_type(sign, a.type, b.type);
  if (sign == "*") return {a.term * b.term, type};
  if (sign == "+") return {converted(a, type) + converted(b, type), type};
  if (sign == "-") return {converted(a, type) - converted(b, type), type};
  if (!is_constant(b) || b.term.value == 0) {
    throw InputError(
        "division of a row's values is supported only by a constant other than 0, which keeps them exact; "
        "aggregates can be divided freely");
  }
  const i64 sign_of_divisor = b.term.value < 0 ? -1 : 1;
  type.unit = unit_product(type.unit, i128{b.term.value} * sign_of_divisor);
  return {a.term * constant(b.type.unit * sign_of_divisor), type};
}

Term as_condition(const Typed& value) {
  if (value.type.kind != ValueType::Kind::number) throw InputError("expected a condition");
  const bool is_test = value.term.op >= Term::Op::less && value.term.op <= Term::Op::negation;
  return is_test ? value.term : negation(within(value.term, 0, 0));
}

Typed chosen(const std::vector<Typed>& operands) {
  ValueType type = operands.back().type;
  for (std::size_t i = 1; i < operands.size(); i += 2) type = common_type(type, operands[i].type);
  Term term = converted(operands.back(), type);
  for (std::size_t i = operands.size() - 1; i > 0; i -= 2)
    term = choice(as_condition(operands[i - 2]), converted(operands[i - 1], type), std::move(term));
  return {std::move(term), type};
}

Typed called(const std::string& name, const std::vector<Typed>& values) {
  if (name == "and" || name == "or") {
    std::vector<Term> conditions(values.size());
    std::ranges::transform(values, conditions.begin(), as_condition);
    return {(name == "and" ? all_of : any_of)(std::move(conditions))};
  }
  if (name == "not") return {negation(as_condition(values[0]))};
  if (name == "case") return chosen(values);
  if (name == "in") return {membership(values)};
  if (name == "like") return {likeness(values[0], values[1])};
  if (name == "between")
    return {all_of({compared(">=", values[0], values[1]), compared("<=", values[0], values[2])})};
  if (values.size() == 1) return arithmetic("-", {constant(0)}, values[0]);
  if (name.find_first_of("<=>") == 0) return {compared(name, values[0], values[1])};
  return arithmetic(name, values[0], values[1]);
}

}  // namespace

const Scope::Member& Scope::owner(const Expression& column) const {
  const Member* found = nullptr;
  std::vector<std::string> names;
  for (const Member& member : members) {
    if (!column.table.empty() && lower_case(column.table) != lower_case(member.alias)) continue;
    std::ranges::copy(member.table->column_names(), std::back_inserter(names));
    if (!member.table->has(column.name)) continue;
    if (found != nullptr) {
      throw InputError(fmt::format("both {0} and {1} have a column `{2}`; write {0}.{2} or {1}.{2}",
                                   found->alias, member.alias, column.name));
    }
    found = &member;
  }
  if (found != nullptr) return *found;
  if (names.empty())
    throw InputError(fmt::format("no table called `{}` is joined at this point", column.table));
  throw InputError(fmt::format("the tables joined at this point have no column `{}`; {}", column.text(),
                               suggest(column.name, names)));
}

Typed Scope::bind(const Expression& expression) const {
  switch (expression.kind) {
    case Expression::Kind::column: {
      const Member& member = owner(expression);
      const StoredColumn& stored = member.table->column(expression.name);
      auto field = std::ranges::find_if(
          fields, [&](const Field& f) { return f.stored == &stored && f.pipeline == member.pipeline; });
      if (field == fields.end())
        field = fields.insert(
            field,
            {member.pipeline, &stored, {stored.column.statistics->min, stored.column.statistics->max}});
      return {{.op = Term::Op::field, .value = field - fields.begin(), .bounds = field->bounds},
              ValueType::of(stored)};
    }
    case Expression::Kind::number:
      return literal(parse_number(expression.name, reader::Quantity::real), {});
    case Expression::Kind::moment:
      return moment_literal(expression.name);
    case Expression::Kind::text:
      return {constant(0),
              {.kind = ValueType::Kind::text,
               .dictionary = std::make_shared<const std::vector<std::string>>(1, expression.name)}};
    case Expression::Kind::call:
      break;
  }
  if (expression.is_aggregate())
    throw InputError(fmt::format(
        "{} has no place here; aggregates stand in `select` and `order_by`, alone or in arithmetic",
        expression.text()));
  std::vector<Typed> values;
  values.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) values.push_back(bind(operand));
  return called(expression.name, values);
}

Term Scope::condition(const Expression& expression) const { return as_condition(bind(expression)); }

std::pair<Term, Term> aligned(const Typed& a, const Typed& b) {
  const ValueType type = common_type(a.type, b.type);
  return {converted(a, type), converted(b, type)};
}

bool is_like(std::string_view text, std::string_view pattern) {
  const auto after_character = [&](std::size_t at) {
    for (++at; at < text.size() && (text[at] & 0xc0) == 0x80;) ++at;
    return at;
  };
  // After a mismatch, the last `%` takes one more character.
  std::size_t after_percent = 0;
  std::size_t taken_until = 0;
  std::size_t next = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (next < pattern.size() && pattern[next] == '%') {
      after_percent = ++next;
      taken_until = at;
    } else if (next < pattern.size() && (pattern[next] == '_' || pattern[next] == text[at])) {
      at = pattern[next++] == '_' ? after_character(at) : at + 1;
    } else if (after_percent != 0) {
      next = after_percent;
      at = taken_until = after_character(taken_until);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', next) == std::string_view::npos;
}

}  // namespace opsweep::query
