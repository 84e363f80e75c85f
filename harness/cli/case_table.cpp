#include "harness/cli/case_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <utility>

#include "harness/cli/map_in_parallel.hpp"
#include "harness/cli/text.hpp"

namespace opsweep {
namespace {

using Cases = std::vector<const Case*>;
using Align = TableColumn::Align;

/// Groups cases under their tables' titles, in order of first appearance.
std::vector<std::pair<std::string, Cases>> by_benchmark(std::span<const Case* const> cases) {
  std::vector<std::pair<std::string, Cases>> groups;
  std::map<std::string, std::size_t> positions;
  for (const Case* c : cases) {
    const std::string& operator_name = c->description().name;
    const bool named = !c->benchmark().empty() && c->benchmark() != operator_name;
    const std::string title = named ? fmt::format("{} ({})", c->benchmark(), operator_name) : operator_name;
    const auto [position, is_new] = positions.try_emplace(title, groups.size());
    if (is_new) groups.emplace_back(title, Cases{});
    groups[position->second].second.push_back(c);
  }
  return groups;
}

TableColumn filled(const CaseColumn& column, const Cases& cases) {
  return {column.heading, column.align,
          map_in_parallel(cases, [&](const Case* c) { return column.cell(*c); })};
}

// Cases of a user's module have descriptions of their own, so parameters and roles are told by name.

std::string setting_cell(const Case& c, const std::string& name) {
  const auto found =
      std::ranges::find_if(c.settings(), [&](const auto& s) { return s.parameter->name == name; });
  return found == c.settings().end() ? "" : human_setting(*found->parameter, found->value);
}

std::string placement_cell(const Case& c, const Role& role) {
  const auto found =
      std::ranges::find_if(c.placements(), [&](const auto& p) { return p.role->name == role.name; });
  return found == c.placements().end() ? "" : std::string(found->placement.name);
}

template <class Named>
void add_once(std::vector<const Named*>& list, const Named& item) {
  if (std::ranges::count(list, item.name, &Named::name) == 0) list.push_back(&item);
}

/// Settings that are only derived are left out: they follow from those shown.
std::vector<const Parameter*> given_parameters(const Cases& cases) {
  std::vector<const Parameter*> parameters;
  for (const Case* c : cases) {
    for (const Case::Setting& setting : c->settings()) {
      if (setting.given) add_once(parameters, *setting.parameter);
    }
  }
  return parameters;
}

std::vector<const Role*> roles_of(const Cases& cases) {
  std::vector<const Role*> roles;
  const Description* last = nullptr;
  for (const Case* c : cases) {
    if (std::exchange(last, &c->description()) == &c->description()) continue;
    for (const Role& role : last->roles) add_once(roles, role);
  }
  return roles;
}

/// A CPU variant's placements are no choice of the user's, so they do not count.
bool placement_varies(const Cases& cases, const Role& role) {
  const auto placed = [&](const Case* c) { return !c->runs_on_cpu() && !placement_cell(*c, role).empty(); };
  const auto first = std::ranges::find_if(cases, placed);
  return std::any_of(first, cases.end(), [&](const Case* c) {
    return placed(c) && placement_cell(*c, role) != placement_cell(**first, role);
  });
}

std::vector<TableColumn> distinguishing_columns(const Cases& cases) {
  std::vector<TableColumn> table{filled({"variant", Align::left, &Case::variant}, cases)};
  for (const Parameter* parameter : given_parameters(cases)) {
    const bool is_text = parameter->kind != ValueKind::integer && parameter->kind != ValueKind::real &&
                         parameter->kind != ValueKind::duration;
    const auto cell = [&](const Case& c) { return setting_cell(c, parameter->name); };
    TableColumn column = filled({parameter->name, is_text ? Align::left : Align::right, cell}, cases);
    const bool varies = std::ranges::adjacent_find(column.cells, std::not_equal_to{}) != column.cells.end();
    if (varies) table.push_back(std::move(column));
  }
  for (const Role* role : roles_of(cases)) {
    const auto cell = [&](const Case& c) { return placement_cell(c, *role); };
    if (placement_varies(cases, *role)) table.push_back(filled({role->name, Align::left, cell}, cases));
  }
  return table;
}

}  // namespace

void print_case_tables(std::span<const Case* const> cases, const std::vector<CaseColumn>& columns) {
  for (const auto& [title, group] : by_benchmark(cases)) {
    std::vector<TableColumn> table = distinguishing_columns(group);
    for (const CaseColumn& column : columns) table.push_back(filled(column, group));
    std::cout << printable(title) << '\n';
    print_table(table);
    std::cout << '\n';
  }
}

std::string human_setting(const Parameter& parameter, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return human_integer(*integer);
  const bool in_seconds = parameter.kind == ValueKind::duration && std::holds_alternative<double>(value);
  return to_text(value) + (in_seconds ? "s" : "");
}

}  // namespace opsweep
