#include <iostream>
#include <nlohmann/json.hpp>

#include "harness/cli/arguments.hpp"
#include "harness/cli/case_table.hpp"
#include "harness/cli/text.hpp"
#include "harness/measure/runner.hpp"
#include "harness/sweep/case_label.hpp"

namespace opsweep {
namespace {

constexpr std::pair<const char*, std::uint64_t MemoryNeeds::*> memory_columns[]{
    {"memory.device", &MemoryNeeds::device},   {"memory.pinned", &MemoryNeeds::pinned},
    {"memory.unified", &MemoryNeeds::unified}, {"memory.host", &MemoryNeeds::host},
    {"memory.scratch", &MemoryNeeds::scratch},
};

/// A case at a time, so that a large plan is never in memory twice.
void print_json(const std::vector<Case>& cases) {
  std::cout << '[';
  for (const Case& c : cases) {
    Json object = label_of(c);
    const MemoryNeeds needs = memory_needs(c);
    for (const auto& [name, bytes] : memory_columns) object[name] = needs.*bytes;
    std::cout << (&c == cases.data() ? "\n" : ",\n") << json_text(object);
  }
  std::cout << "\n]\n";
}

void print_tables(const std::vector<Case>& cases) {
  std::vector<MemoryNeeds> needs;
  needs.reserve(cases.size());
  for (const Case& c : cases) needs.push_back(memory_needs(c));

  std::vector<CaseColumn> columns;
  for (const auto& column : memory_columns) {
    columns.push_back({column.first, TableColumn::Align::right, [&](const Case& c) {
                         const std::uint64_t bytes = needs[&c - cases.data()].*column.second;
                         return bytes == 0 ? "" : human_bytes(bytes);
                       }});
  }
  columns.push_back({"case", TableColumn::Align::left, &Case::id});

  std::vector<const Case*> all;
  all.reserve(cases.size());
  for (const Case& c : cases) all.push_back(&c);
  print_case_tables(all, columns);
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
