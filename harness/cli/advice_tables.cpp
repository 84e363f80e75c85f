#include "harness/cli/advice_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "harness/cli/table.hpp"
#include "harness/cli/text.hpp"

namespace opsweep {
namespace {

std::optional<double> ms_of(const std::optional<advice::Choice>& choice) {
  return choice ? std::optional(choice->ms) : std::nullopt;
}

void print_times(const std::vector<AdviceLine>& lines, std::optional<double> other_link) {
  std::vector<TableColumn> table;
  const auto add = [&](const std::string& heading, auto cell) {
    table.push_back({heading, TableColumn::Align::right});
    for (const AdviceLine& line : lines) table.back().cells.push_back(cell(line));
  };
  const auto time = [](std::optional<double> ms, const char* otherwise) {
    return ms ? human_time(*ms) : otherwise;
  };
  add("budget", [](const AdviceLine& line) { return line.name; });
  add("uses", [](const AdviceLine& line) {
    return line.advice.best ? human_bytes(line.advice.best->gpu_bytes) : "";
  });
  add("advised",
      [&](const AdviceLine& line) { return time(line.ms, line.advice.best ? "failed" : "nothing fits"); });
  add("all copied", [&](const AdviceLine& line) { return time(ms_of(line.advice.copying), "does not fit"); });
  add("all in place",
      [&](const AdviceLine& line) { return time(ms_of(line.advice.in_place), "does not fit"); });
  add(fmt::format("estimate at {} GB/s", other_link.value_or(0)),
      [&](const AdviceLine& line) { return time(line.estimated_ms, ""); });
  print_table(table);
}

/// Columns that are stored alike under every budget share a line, if they are many.
void print_layouts(const std::vector<AdviceLine>& lines) {
  constexpr std::size_t kMaxNamed = 8;
  std::map<std::string, std::vector<std::string>> cells_by_column;
  std::vector<TableColumn> table{{"column"}};
  for (const AdviceLine& line : lines) {
    if (!line.advice.best) continue;
    table.push_back({line.name});
    for (const auto& [column, storage] : line.advice.best->layout) {
      cells_by_column[column].push_back(fmt::format("{}{}", storage.placement.name,
                                                    storage.encoding == Encoding::packed ? ", packed" : ""));
    }
  }
  std::map<std::vector<std::string>, std::size_t> alike;
  for (const auto& [column, cells] : cells_by_column) ++alike[cells];
  if (alike.empty()) return;
  const auto& [commonest, count] =
      *std::ranges::max_element(alike, {}, [](const auto& entry) { return entry.second; });
  const auto add = [&](const std::string& name, const std::vector<std::string>& cells) {
    table.front().cells.push_back(name);
    for (std::size_t i = 0; i < cells.size(); ++i) table[i + 1].cells.push_back(cells[i]);
  };
  for (const auto& [column, cells] : cells_by_column) {
    if (count <= kMaxNamed || cells != commonest) add(column, cells);
  }
  if (count > kMaxNamed)
    add(fmt::format("{} {} columns", alike.size() == 1 ? "all" : "the other", count), commonest);
  std::cout << '\n';
  print_table(table);
}

}  // namespace

void print_advice(const std::vector<AdviceLine>& lines, std::optional<double> other_link) {
  print_times(lines, other_link);
  print_layouts(lines);
  std::cout << '\n';
}

std::string advice_csv(const std::vector<AdviceLine>& lines, std::optional<double> other_link) {
  const auto cell = [](std::optional<double> value) { return value ? fmt::format("{:.7g}", *value) : ""; };
  std::string csv =
      "budget_bytes,gpu_bytes,advised_ms,copying_ms,in_place_ms,estimate_ms,estimate_link_gb_per_s\n";
  for (const auto& [name, advice, ms, estimated_ms] : lines) {
    csv += fmt::format("{},{},{},{},{},{},{}\n", advice.budget,
                       advice.best ? std::to_string(advice.best->gpu_bytes) : "", cell(ms),
                       cell(ms_of(advice.copying)), cell(ms_of(advice.in_place)), cell(estimated_ms),
                       cell(other_link));
  }
  return csv;
}

}  // namespace opsweep
