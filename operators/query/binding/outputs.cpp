#include "operators/query/binding/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"

namespace opsweep::query {
namespace {

class OutputBinder {
 public:
  OutputBinder(const Plan& plan, const Scope& scope, Query& query)
      : plan_(plan), scope_(scope), query_(query) {}

  void add_key(const Expression& written) {
    const bool is_column =
        std::ranges::any_of(scope_.members, [&](const auto& m) { return m.table->has(written.name); });
    Typed key = scope_.bind(is_column ? written : selected(written));
    query_.keys.push_back(std::move(key.term));
    key_types_.push_back(key.type);
  }

  /// The item of `select` that an alias or a position stands for, or else the expression itself.
  [[nodiscard]] Expression selected(const Expression& written) const {
    const bool is_position = written.kind == Expression::Kind::number;
    for (std::size_t i = 0; i < plan_.select.size(); ++i) {
      const bool is_alias = written.kind == Expression::Kind::column && written.table.empty() &&
                            lower_case(written.name) == lower_case(plan_.select[i].alias);
      if (is_alias || (is_position && written.name == std::to_string(i + 1)))
        return plan_.select[i].expression;
    }
    if (is_position) throw InputError("`select` has no item at that position");
    return written;
  }

  [[nodiscard]] Formula key(std::size_t index) const {
    return {Formula::Op::cell, static_cast<i64>(index), key_types_[index]};
  }

  Formula formula(const Expression& e) {
    if (e.is_aggregate()) return aggregate(e);
    const bool is_arithmetic = e.is("+") || e.is("-") || e.is("*") || e.is("/");
    if (!e.has_aggregate()) {
      const Typed value = scope_.bind(e);
      if (const auto found = std::ranges::find(query_.keys, value.term); found != query_.keys.end())
        return {Formula::Op::cell, found - query_.keys.begin(), value.type};
      if (value.term.op == Term::Op::constant) return {Formula::Op::constant, value.term.value, value.type};
      if (!is_arithmetic)
        throw InputError(fmt::format("{} is neither in `group_by` nor in an aggregate", e.text()));
    }
    if (!is_arithmetic)
      throw InputError(fmt::format("`{}` on aggregates is not supported; only + - * / are", e.name));
    Formula left = e.operands.size() == 1 ? Formula{Formula::Op::constant} : formula(e.operands.front());
    return combined(e.name, std::move(left), formula(e.operands.back()));
  }

 private:
  static Formula combined(const std::string& sign, Formula a, Formula b) {
    const auto op =
        static_cast<Formula::Op>(static_cast<int>(Formula::Op::add) + std::string_view("+-*/").find(sign));
    ValueType type = arithmetic_type(sign, a.type, b.type);
    // A quotient is computed in floating point from here on, and needs no unit.
    if (type.is_quotient) type.unit = 1;
    return {op, 0, type, {std::move(a), std::move(b)}};
  }

  Formula cell_for(Aggregate::Kind kind, Typed value) {
    const Aggregate aggregate{kind, std::move(value.term)};
    auto found = std::ranges::find(query_.aggregates, aggregate);
    if (found == query_.aggregates.end()) found = query_.aggregates.insert(found, aggregate);
    return {Formula::Op::cell, std::ssize(query_.keys) + (found - query_.aggregates.begin()), value.type};
  }

  Formula aggregate(const Expression& e) {
    const auto count = [&] { return cell_for(Aggregate::Kind::count, {constant(1)}); };
    if (e.is("count")) {
      // No value is null, so only the names in it matter.
      for (const Expression* column : e.columns()) static_cast<void>(scope_.owner(*column));
      return count();
    }
    Typed value = scope_.bind(e.operands.front());
    if (e.is("min") || e.is("max"))
      return cell_for(e.is("min") ? Aggregate::Kind::min : Aggregate::Kind::max, std::move(value));
    if (value.type.kind != ValueType::Kind::number)
      throw InputError(fmt::format("{} is supported only for numbers", e.name));
    Formula sum = cell_for(Aggregate::Kind::sum, std::move(value));
    return e.is("sum") ? sum : combined("/", std::move(sum), count());
  }

  const Plan& plan_;
  const Scope& scope_;
  Query& query_;
  std::vector<ValueType> key_types_;
};

}  // namespace

void bind_outputs(const Plan& plan, const Scope& scope, Query& query) {
  const auto aggregates = [](const Item& item) { return item.expression.has_aggregate(); };
  if (plan.group_by.empty() && std::ranges::none_of(plan.select, aggregates))
    throw InputError("a query with neither GROUP BY nor an aggregate is not supported");
  OutputBinder binder(plan, scope, query);
  for (const Expression& key : plan.group_by) naming(key, [&] { binder.add_key(key); });
  for (const Item& item : plan.select) {
    const Expression& e = item.expression;
    Formula formula = naming(e, [&] { return binder.formula(e); });
    const std::string name =
        e.kind == Expression::Kind::column ? scope.owner(e).table->column(e.name).column.name : e.text();
    query.outputs.push_back({item.alias.empty() ? name : item.alias, std::move(formula)});
  }
  for (const Item& item : plan.order_by) {
    const Expression& e = item.expression;
    query.order.push_back(
        {naming(e, [&] { return binder.formula(binder.selected(e)); }), item.is_descending});
  }
  for (std::size_t i = 0; i < query.keys.size(); ++i) query.order.push_back({binder.key(i)});
}

}  // namespace opsweep::query
