#include <iostream>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "harness/cli/arguments.hpp"
#include "harness/cli/case_table.hpp"
#include "harness/cli/map_in_parallel.hpp"
#include "harness/cli/text.hpp"
#include "harness/measure/operator.hpp"
#include "harness/measure/runner.hpp"
#include "harness/sweep/case_label.hpp"

namespace opsweep {
namespace {

constexpr std::pair<const char*, std::uint64_t MemoryNeeds::*> memory_columns[]{
    {"memory.device", &MemoryNeeds::device},   {"memory.pinned", &MemoryNeeds::pinned},
    {"memory.unified", &MemoryNeeds::unified}, {"memory.host", &MemoryNeeds::host},
    {"memory.scratch", &MemoryNeeds::scratch},
};

/// Keys and words recur, so each is spelt once. Building whole JSON objects would double a large plan's time.
const std::string& spelt(const Cell& value) {
  thread_local std::unordered_map<Cell, std::string> spellings;
  const auto [known, is_new] = spellings.try_emplace(value);
  if (is_new) known->second = json_text(cell_json(value));
  return known->second;
}

std::string order_of_steps(const Case& c) { return c.description().implementation->order_of_steps(c); }

std::string json_object(const Case& c) {
  const CaseLabel label = label_of(c);
  std::string text = R"({"case":")" + label.id + '"';
  const auto add = [&](const Cell& key, std::string_view json) {
    text.append(",").append(spelt(key)).append(":").append(json);
  };
  add("benchmark", spelt(label.benchmark));
  add("operator", spelt(label.operator_name));
  add("variant", spelt(label.variant));
  if (!c.label().empty()) add("label", spelt(c.label()));
  for (const auto& [column, value] : label.settings) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    add(column, integer != nullptr ? std::to_string(*integer) : spelt(value));
  }
  if (const std::string order = order_of_steps(c); !order.empty()) add("order", spelt(order));
  const MemoryNeeds needs = memory_needs(c);
  for (const auto& [name, bytes] : memory_columns) add(name, std::to_string(needs.*bytes));
  return text += '}';
}

/// In parts, so that a large plan is never in memory twice.
void print_json(const std::vector<Case>& cases) {
  constexpr std::size_t kPart = 8192;
  const char* separator = "[\n";
  for (std::size_t first = 0; first < cases.size(); first += kPart) {
    const std::span part(&cases[first], std::min(kPart, cases.size() - first));
    for (const std::string& object : map_in_parallel(part, json_object))
      std::cout << std::exchange(separator, ",\n") << object;
  }
  std::cout << "\n]\n";
}

void print_tables(const std::vector<Case>& cases) {
  const std::vector<MemoryNeeds> needs = map_in_parallel(cases, memory_needs);

  std::vector<CaseColumn> columns;
  for (const auto& column : memory_columns) {
    columns.push_back({column.first, TableColumn::Align::right, [&](const Case& c) {
                         const std::uint64_t bytes = needs[&c - cases.data()].*column.second;
                         return bytes == 0 ? "" : human_bytes(bytes);
                       }});
  }
  columns.push_back({"case", TableColumn::Align::left, &Case::id});
  columns.push_back({"order", TableColumn::Align::left, order_of_steps});

  std::vector<const Case*> all;
  all.reserve(cases.size());
  for (const Case& c : cases) all.push_back(&c);
  for (CaseTable& table : case_tables(all)) {
    for (const CaseColumn& column : columns) table.add(column);
    table.print();
  }
  std::cout << counted(cases.size(), "case") << '\n';
}

}  // namespace

ExitStatus plan_command(const Arguments& arguments) {
  ExperimentCommandLine line("opsweep plan FILE [--json] [--set KEY=VALUE]...",
                             "Checks an experiment, and lists its cases with their memory needs.");
  bool as_json = false;
  line.add_options()("json", boost::program_options::bool_switch(&as_json),
                     "print an array of objects, keyed like summary.csv");
  if (!line.parse(arguments)) return ExitStatus::success;

  (as_json ? print_json : print_tables)(line.read().cases);
  return ExitStatus::success;
}

}  // namespace opsweep
