#include <fmt/format.h>

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/case_table.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/nearest_word.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

std::string kind_name(ValueKind kind) {
  switch (kind) {
    case ValueKind::integer:
      return "integer";
    case ValueKind::real:
      return "number";
    case ValueKind::duration:
      return "duration";
    case ValueKind::column:
      return "column";
    case ValueKind::table:
      return "imported folder";
    case ValueKind::text:
    case ValueKind::name:
      return "text";
    case ValueKind::module:
      return ".cu, .ptx, .cubin";
    case ValueKind::array:
      return "typed values";
    case ValueKind::arguments:
      return "list";
    case ValueKind::expectation:
      return "map";
    case ValueKind::plan:
      return ".sql, .yaml, shipped name";
    case ValueKind::tables:
      return "folder";
    case ValueKind::word:
      break;
  }
  return "";
}

std::string accepted_values(const Parameter& parameter) {
  if (parameter.kind == ValueKind::table || parameter.kind == ValueKind::plan)
    return kind_name(parameter.kind);
  std::vector<std::string> choices;
  choices.reserve(parameter.allowed.size());
  for (const std::int64_t value : parameter.allowed) choices.push_back(human_integer(value));
  if (choices.empty() && parameter.kind != ValueKind::word) choices.push_back(kind_name(parameter.kind));
  choices.insert(choices.end(), parameter.words.begin(), parameter.words.end());
  return fmt::format("{}", fmt::join(choices, ", "));
}

template <class Item>
void print_named(const std::string& heading, const std::vector<Item>& items) {
  TableColumn names{.heading = heading};
  TableColumn helps;
  for (const Item& item : items) {
    names.cells.push_back(item.name);
    helps.cells.push_back(item.help);
  }
  print_table({names, helps});
  std::cout << '\n';
}

void print_parameters(const std::vector<Parameter>& parameters) {
  TableColumn names{.heading = "PARAMETER"};
  TableColumn values{.heading = "VALUES"};
  TableColumn defaults{.heading = "DEFAULT"};
  TableColumn helps;
  for (const Parameter& parameter : parameters) {
    names.cells.push_back(parameter.name);
    values.cells.push_back(accepted_values(parameter));
    defaults.cells.push_back(parameter.default_value ? human_setting(parameter, *parameter.default_value)
                                                     : "");
    helps.cells.push_back(parameter.help);
  }
  print_table({names, values, defaults, helps});
  std::cout << '\n';
}

void print_operator(const Description& description) {
  std::cout << description.name << ": " << description.help << "\n\n";
  print_named("VARIANT", description.variants);
  std::vector<Role> roles = description.roles;
  for (Role& role : roles) {
    if (!role.columns.empty()) role.help += fmt::format(" (columns: {})", fmt::join(role.columns, ", "));
  }
  if (description.roles_of_tables)
    roles.push_back({"TABLE", "Each table that the query reads, with its columns"});
  print_named("ROLE", roles);
  print_parameters(description.parameters);
  for (const Parameter& parameter : description.parameters) {
    if (parameter.kind == ValueKind::plan)
      std::cout << fmt::format("  SHIPPED  {}\n", fmt::join(parameter.words, ", "));
  }
  if (!description.answers.empty())
    std::cout << fmt::format("  ANSWERS  {}\n\n", fmt::join(description.answers, ", "));
}

void print_common_settings() {
  std::cout << "Settings of every operator\n\n";
  print_parameters(common_parameters());
  TableColumn names{.heading = "PLACEMENT"};
  TableColumn short_names{.heading = "SHORT"};
  for (const Placement& placement : placements::all) {
    names.cells.emplace_back(placement.name);
    short_names.cells.emplace_back(placement.short_name);
  }
  print_table({names, short_names});
  std::cout << fmt::format("\n  ENCODINGS  {}\n", fmt::join(kEncodingNames, ", "));
}

const Description* operator_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Description* description : operator_descriptions()) {
    if (description->name == lower_case(name)) return description;
    names.push_back(description->name);
  }
  throw InputError(fmt::format("there is no operator `{}`; {}", name, suggest(name, names)));
}

}  // namespace

ExitStatus list_command(const Arguments& arguments) {
  CommandLine line("opsweep list [OPERATOR]",
                   "Lists operators with their variants, roles, parameters and defaults.");
  if (!line.parse(arguments)) return ExitStatus::success;

  const auto chosen = line.operand() ? std::vector{operator_named(*line.operand())} : operator_descriptions();
  for (const Description* description : chosen) print_operator(*description);
  print_common_settings();
  return ExitStatus::success;
}

}  // namespace opsweep
