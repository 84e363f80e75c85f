#include <iostream>
#include <nlohmann/json.hpp>
#include <unordered_map>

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

/// Writes JSON objects whose keys and words recur, spelling each of those once. Building every object would
/// take half of a large plan's time.
class ObjectWriter {
 public:
  void add(const Cell& key, const Cell& value) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    add_text(key, integer != nullptr ? std::to_string(*integer) : spelt(value));
  }
  void add_text(const Cell& key, std::string_view json) {
    text_.append(text_.empty() ? "{" : ",").append(spelt(key)).append(":").append(json);
  }
  void print() {
    std::cout << text_ << '}';
    text_.clear();
  }

 private:
  const std::string& spelt(const Cell& value) {
    const auto [known, is_new] = spellings_.try_emplace(value);
    if (is_new) known->second = json_text(cell_json(value));
    return known->second;
  }

  std::string text_;
  std::unordered_map<Cell, std::string> spellings_;
};

void print_json(const std::vector<Case>& cases) {
  ObjectWriter object;
  std::cout << '[';
  for (const Case& c : cases) {
    const CaseLabel label = label_of(c);
    object.add_text("case", '"' + label.id + '"');
    object.add("benchmark", label.benchmark);
    object.add("operator", label.operator_name);
    object.add("variant", label.variant);
    for (const auto& [column, value] : label.settings) object.add(column, value);
    const MemoryNeeds needs = memory_needs(c);
    for (const auto& [name, bytes] : memory_columns) object.add_text(name, std::to_string(needs.*bytes));
    std::cout << (&c == cases.data() ? "\n" : ",\n");
    object.print();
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
