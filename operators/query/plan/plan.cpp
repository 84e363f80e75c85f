#include "operators/query/plan/plan.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "harness/yaml/document.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep::query {
namespace {

enum class Suffix : u8 { none, alias, direction };

Item read_item(const reader::Field& field, Suffix allowed) {
  const std::string& text = field.scalar();
  Item item = field.blame([&] { return parse_item(text); });
  if (!item.alias.empty() && allowed != Suffix::alias) field.refuse("`as` has no place here");
  if (item.is_descending && allowed != Suffix::direction) field.refuse("`desc` belongs in `order_by`");
  return item;
}

std::vector<Item> read_items(const reader::Field* list, Suffix allowed) {
  std::vector<Item> items;
  for (const reader::Field& field : list != nullptr ? list->items() : std::vector<reader::Field>{})
    items.push_back(read_item(field, allowed));
  return items;
}

/// The conditions in a list must all hold.
Expression read_condition(const reader::Field& field) {
  std::vector<Expression> parts;
  for (Item& item : read_items(&field, Suffix::none)) parts.push_back(std::move(item.expression));
  if (parts.empty()) field.refuse("expected a condition");
  return joined("and", std::move(parts));
}

class PlanReader {
 public:
  TableName table(const reader::Field& field) {
    const Item item = read_item(field, Suffix::alias);
    const Expression& name = item.expression;
    if (name.kind != Expression::Kind::column || !name.table.empty())
      field.refuse("expected TABLE, or TABLE as NAME");
    if (++tables_ > kMaxTablesInPlan)
      field.refuse(fmt::format("a query may have at most {} tables", kMaxTablesInPlan));
    return {name.name, item.alias.empty() ? name.name : item.alias};
  }

  /// The `where` of a map, and then its `steps`.
  std::vector<PlanStep> steps(const reader::Field& map) {
    std::vector<PlanStep> all;
    if (const reader::Field* where = map.find("where")) all.push_back({read_condition(*where)});
    const reader::Field* list = map.find("steps");
    for (const reader::Field& field : list != nullptr ? list->items() : std::vector<reader::Field>{})
      all.push_back(step(field));
    return all;
  }

 private:
  PlanStep step(const reader::Field& field) {
    constexpr const char* kForms = "a step is `where: CONDITION`, or `join: TABLE` with `on: COLUMN = KEY`";
    if (!field.is_map()) field.refuse(kForms);
    field.allow_keys({"join", "on", "where", "steps"}, "a step");
    const reader::Field* join = field.find("join");
    const reader::Field* on = field.find("on");
    if (join != nullptr && on != nullptr) return {read_condition(*on), table(*join), steps(field)};
    if (field.find("where") == nullptr || field.value->fields.size() != 1) field.refuse(kForms);
    return {read_condition(*field.find("where"))};
  }

  std::size_t tables_ = 0;
};

std::string table_text(const TableName& name) {
  return Item{{Expression::Kind::column, name.table}, name.alias == name.table ? "" : name.alias}.text();
}

YAML::Node step_node(const PlanStep& step) {
  YAML::Node node;
  if (step.joined) node["join"] = table_text(*step.joined);
  node[step.joined ? "on" : "where"] = step.condition.text();
  for (const PlanStep& inner : step.steps) {
    if (&inner == step.steps.data() && !inner.joined) {
      node["where"] = inner.condition.text();
    } else {
      node["steps"].push_back(step_node(inner));
    }
  }
  return node;
}

std::string order_of(const std::vector<PlanStep>& steps) {
  std::string text;
  for (const PlanStep& step : steps) {
    text += text.empty() ? "" : " > ";
    if (step.joined) {
      const bool has_joins =
          std::ranges::any_of(step.steps, [](const PlanStep& inner) { return inner.joined.has_value(); });
      text += step.joined->alias + (has_joins ? fmt::format(" ({})", order_of(step.steps)) : "");
      continue;
    }
    std::vector<std::string> names;
    for (const Expression* column : step.condition.columns()) {
      if (std::ranges::count(names, column->name) != 0) continue;
      text.append(names.empty() ? "" : "+").append(column->name);
      names.push_back(column->name);
    }
  }
  return text;
}

}  // namespace

Plan Plan::parse(const std::string& yaml, const std::string& source, bool is_file) {
  const reader::Field document = reader::parse_document(yaml, source, is_file);
  if (document.is_map())
    document.allow_keys({"from", "where", "steps", "group_by", "select", "order_by", "limit"}, "a plan");
  const reader::Field* from = document.find("from");
  if (from == nullptr || from->items().empty() || document.find("select") == nullptr)
    throw InputError(fmt::format("{}: a plan needs `from` and `select`", source));

  Plan plan;
  PlanReader parts;
  for (const reader::Field& table : from->items()) plan.from.push_back(parts.table(table));
  if (const reader::Field* steps = document.find("steps")) {
    if (plan.from.size() > 1)
      steps->refuse("with steps, `from` names one table, and the steps join the others");
    plan.steps = parts.steps(document);
  } else if (const reader::Field* where = document.find("where")) {
    plan.where = read_condition(*where);
  }
  for (Item& key : read_items(document.find("group_by"), Suffix::none))
    plan.group_by.push_back(std::move(key.expression));
  plan.select = read_items(document.find("select"), Suffix::alias);
  if (plan.select.empty()) document.find("select")->refuse("expected the columns of the answer");
  plan.order_by = read_items(document.find("order_by"), Suffix::direction);
  if (const reader::Field* limit = document.find("limit")) {
    const std::string& text = limit->scalar();
    const i64 rows =
        limit->blame([&] { return require_integer(parse_number(text, reader::Quantity::count)); });
    if (rows < 0) limit->refuse("it cannot be negative");
    plan.limit = rows;
  }
  return plan;
}

std::string Plan::yaml() const {
  YAML::Node node;
  node["from"] = table_text(from.front());
  for (const PlanStep& step : steps) node["steps"].push_back(step_node(step));
  for (const Expression& key : group_by) node["group_by"].push_back(key.text());
  for (const Item& item : select) node["select"].push_back(item.text());
  for (const Item& item : order_by) node["order_by"].push_back(item.text());
  if (limit) node["limit"] = *limit;
  return YAML::Dump(node) + '\n';
}

std::string Plan::order() const { return from.front().alias + (steps.empty() ? "" : ": ") + order_of(steps); }

}  // namespace opsweep::query
