#include "harness/cli/running/answer_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "harness/cli/table.hpp"
#include "harness/cli/text.hpp"
#include "harness/experiment/source.hpp"
#include "harness/results/csv.hpp"
#include "harness/results/journal_set.hpp"
#include "harness/sweep/race.hpp"

namespace opsweep {
namespace {

constexpr std::size_t kAnswerRowsShown = 5;

void print_answer(const Case& c, const std::filesystem::path& file) {
  const auto lines = csv_lines(read_file(file));
  if (lines.empty()) return;
  const std::size_t rows = lines.size() - 1;
  const std::size_t shown = std::min(rows, kAnswerRowsShown);
  std::vector<TableColumn> columns;
  for (std::size_t at = 0; at < lines.front().size(); ++at) {
    TableColumn& column = columns.emplace_back(TableColumn{.heading = printable(lines.front()[at])});
    for (std::size_t row = 1; row <= shown; ++row)
      column.cells.push_back(at < lines[row].size() ? lines[row][at] : "");
  }
  const std::string part = shown < rows ? fmt::format("the first {} of ", shown) : "";
  std::cout << printable(fmt::format("answer to {}: {}{} in {}", c.compound("query")->label, part,
                                     counted(rows, "row"), file.string()))
            << '\n';
  print_table(columns);
  std::cout << '\n';
}

}  // namespace

bool is_on_own_data(const Case& c) {
  return std::ranges::any_of(c.settings(), [&](const Case::Setting& setting) {
    const ValueKind kind = setting.parameter->kind;
    // A shipped query has no path.
    if (kind == ValueKind::plan)
      return !dynamic_cast<const Source&>(*c.compound(setting.parameter->name)).path.empty();
    return kind == ValueKind::column || kind == ValueKind::table || kind == ValueKind::tables;
  });
}

void print_answer_tables(std::span<const Case* const> cases, const std::filesystem::path& folder) {
  std::set<std::string> printed;
  for (const Case* c : cases) {
    if (!is_on_own_data(*c)) continue;
    const std::filesystem::path file = answer_file(folder, c->id());
    if (std::filesystem::exists(file) && printed.insert(shared_task(*c)).second) print_answer(*c, file);
  }
}

}  // namespace opsweep
