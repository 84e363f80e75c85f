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

/// A role, or one of its columns.
using Part = Case::Placed;

bool has_role(const Case& c, const Role& role) {
  return std::ranges::any_of(c.placements(), [&](const Part& own) { return own.role->name == role.name; });
}

std::string placement_cell(const Case& c, const Part& part) {
  return has_role(c, *part.role) ? std::string(c.placement(part.role->name, part.column).name) : "";
}

/// Settings that are only derived are left out: they follow from those shown.
std::vector<const Parameter*> given_parameters(const Cases& cases) {
  std::vector<const Parameter*> parameters;
  for (const Case* c : cases) {
    for (const Case::Setting& setting : c->settings()) {
      if (setting.given && std::ranges::count(parameters, setting.parameter->name, &Parameter::name) == 0)
        parameters.push_back(setting.parameter);
    }
  }
  return parameters;
}

/// Each role or column that `listed` has for any of the cases.
template <class Entry>
std::vector<Entry> parts_among(const Cases& cases, const std::vector<Entry>& (Case::*listed)() const) {
  std::vector<Entry> parts;
  for (const Case* c : cases) {
    for (const Entry& part : (c->*listed)()) {
      const auto is_same = [&](const Entry& known) {
        return known.column == part.column && known.role->name == part.role->name;
      };
      if (std::ranges::none_of(parts, is_same)) parts.push_back(part);
    }
  }
  return parts;
}

/// A CPU variant's placements are no choice of the user's, so they do not count.
bool placement_varies(const Cases& cases, const Part& part) {
  const auto placed = [&](const Case* c) { return !c->runs_on_cpu() && !placement_cell(*c, part).empty(); };
  const auto first = std::ranges::find_if(cases, placed);
  return std::any_of(first, cases.end(), [&](const Case* c) {
    return placed(c) && placement_cell(*c, part) != placement_cell(**first, part);
  });
}

std::vector<TableColumn> distinguishing_columns(const Cases& cases) {
  std::vector<TableColumn> table{
      filled({"variant", Align::left, [](const Case& c) { return c.variant().name; }}, cases)};
  for (const Parameter* parameter : given_parameters(cases)) {
    const bool is_text = parameter->kind != ValueKind::integer && parameter->kind != ValueKind::real &&
                         parameter->kind != ValueKind::duration;
    const auto cell = [&](const Case& c) { return setting_cell(c, parameter->name); };
    TableColumn column = filled({parameter->name, is_text ? Align::left : Align::right, cell}, cases);
    const bool varies = std::ranges::adjacent_find(column.cells, std::not_equal_to{}) != column.cells.end();
    if (varies) table.push_back(std::move(column));
  }
  for (const Case::Encoded& part : parts_among(cases, &Case::encodings)) {
    const auto cell = [&](const Case& c) {
      return has_role(c, *part.role) ? name_of(c.encoding(part.role->name, part.column)) : "";
    };
    TableColumn column = filled({"encoding." + part.name(), Align::left, cell}, cases);
    const auto is_used = [&](const char* name) { return std::ranges::count(column.cells, name) != 0; };
    if (std::ranges::all_of(kEncodingNames, is_used)) table.push_back(std::move(column));
  }
  for (const Part& part : parts_among(cases, &Case::placements)) {
    const auto cell = [&](const Case& c) { return placement_cell(c, part); };
    if (placement_varies(cases, part)) table.push_back(filled({part.name(), Align::left, cell}, cases));
  }
  return table;
}

}  // namespace

void CaseTable::add(const CaseColumn& column) { columns.push_back(filled(column, cases)); }

void CaseTable::keep_if(const std::function<bool(const Case&)>& is_wanted) {
  for (auto line = std::ssize(cases) - 1; line >= 0; --line) {
    if (is_wanted(*cases[line])) continue;
    cases.erase(cases.begin() + line);
    for (TableColumn& column : columns) column.cells.erase(column.cells.begin() + line);
  }
}

void CaseTable::print() const {
  std::cout << printable(title) << '\n';
  print_table(columns);
  std::cout << '\n';
}

std::vector<CaseTable> case_tables(std::span<const Case* const> cases) {
  std::vector<CaseTable> tables;
  std::map<std::string, std::size_t> positions;
  for (const Case* c : cases) {
    const std::string& operator_name = c->description().name;
    const bool named = !c->benchmark().empty() && c->benchmark() != operator_name;
    const std::string title = named ? fmt::format("{} ({})", c->benchmark(), operator_name) : operator_name;
    const auto [position, is_new] = positions.try_emplace(title, tables.size());
    if (is_new) tables.push_back({.title = title});
    tables[position->second].cases.push_back(c);
  }
  for (CaseTable& table : tables) {
    table.columns = distinguishing_columns(table.cases);
    const std::string label = table.cases.front()->label();
    if (!label.empty() && std::ranges::count(table.cases, label, &Case::label) == std::ssize(table.cases))
      table.title = label;
  }
  return tables;
}

std::string human_setting(const Parameter& parameter, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return human_integer(*integer);
  const bool in_seconds = parameter.kind == ValueKind::duration && std::holds_alternative<double>(value);
  return to_text(value) + (in_seconds ? "s" : "");
}

}  // namespace opsweep
