#include "harness/results/csv.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "harness/results/statistics.hpp"

namespace opsweep {
namespace {

constexpr std::pair<const char*, Details Outcome::*> kObservations[]{
    {"answer.", &Outcome::answers}, {"counter.", &Outcome::counters}, {"detail.", &Outcome::details}};

bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

/// Answers and details arrive as text, but most are numbers, and must keep every digit.
std::string csv_number_or_text(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  const bool is_number = parsed.ec == std::errc{} && parsed.ptr == end && std::isfinite(number);
  return is_number ? text : csv_cell(text);
}

/// Seven digits are what a GPU timer's float holds.
std::string csv_measurement(double value) { return fmt::format("{:.7g}", value); }

std::vector<std::string> summary_columns(std::span<const Row* const> rows, const Labels& labels) {
  std::vector<std::string> columns{"case", "benchmark", "operator", "variant", "status", "message"};
  if (!labels.empty()) columns.emplace_back("label");
  std::vector<std::string> placements;
  std::set<std::string> seen{"repetitions"};
  std::set<std::string> observations;
  for (const Row* row : rows) {
    for (const auto& [column, value] : row->label.settings) {
      if (seen.insert(column).second) (is_placement_column(column) ? placements : columns).push_back(column);
    }
    for (const auto& [prefix, family] : kObservations) {
      for (const auto& [name, value] : row->outcome.*family) observations.insert(prefix + name);
    }
  }
  columns.insert(columns.end(), placements.begin(), placements.end());
  columns.insert(columns.end(), {"repetitions", "median_ms", "min_ms", "ci_low_ms", "ci_high_ms",
                                 "rows_per_s", "gb_per_s", "share_of_limit", "input_rows", "input_bytes",
                                 "stored_bytes", "gpu_input_bytes", "flags", "host", "gpu", "gpu_uuid"});
  columns.insert(columns.end(), observations.begin(), observations.end());
  return columns;
}

/// The row's finished cells by column. Those it has no value for are missing.
std::map<std::string, std::string> summary_cells(const Row& row) {
  const CaseLabel& label = row.label;
  const Outcome& outcome = row.outcome;
  std::map<std::string, std::string> cells{{"case", csv_cell(label.id)},
                                           {"benchmark", csv_cell(label.benchmark)},
                                           {"operator", csv_cell(label.operator_name)},
                                           {"variant", csv_cell(label.variant)},
                                           {"status", std::string(status_name(outcome.status))},
                                           {"message", csv_cell(outcome.message)},
                                           {"host", csv_cell(row.origin.host)},
                                           {"gpu", csv_cell(row.origin.gpu)},
                                           {"gpu_uuid", csv_cell(row.origin.gpu_uuid)}};
  for (const auto& [column, value] : label.settings) cells[column] = csv_cell(value);
  for (const auto& [prefix, family] : kObservations) {
    for (const auto& [name, value] : outcome.*family) cells[prefix + name] = csv_number_or_text(value);
  }

  // The column counts the repetitions that were timed, not those that were asked for.
  cells.erase("repetitions");
  if (const auto timing = timing_of(outcome)) {
    cells["repetitions"] = std::to_string(timing->repetitions);
    cells["median_ms"] = csv_measurement(timing->ms.median);
    cells["min_ms"] = csv_measurement(timing->ms.min);
    cells["ci_low_ms"] = csv_measurement(timing->ms.ci_low);
    cells["ci_high_ms"] = csv_measurement(timing->ms.ci_high);
    if (timing->rows_per_s) cells["rows_per_s"] = csv_measurement(*timing->rows_per_s);
    if (timing->gb_per_s) cells["gb_per_s"] = csv_measurement(*timing->gb_per_s);
    if (timing->share_of_limit) cells["share_of_limit"] = csv_measurement(*timing->share_of_limit);
    cells["flags"] = timing->flags();
    cells["input_rows"] = std::to_string(outcome.input_rows);
    cells["input_bytes"] = std::to_string(outcome.input_bytes);
    if (outcome.stored_bytes) cells["stored_bytes"] = std::to_string(*outcome.stored_bytes);
    if (outcome.gpu_input_bytes) cells["gpu_input_bytes"] = std::to_string(*outcome.gpu_input_bytes);
  }
  return cells;
}

std::string conditions_cells(const Outcome& outcome, std::size_t repetition) {
  const Conditions known =
      repetition < outcome.conditions.size() ? outcome.conditions[repetition] : Conditions{};
  const auto cell = [](std::optional<std::uint32_t> value) { return value ? std::to_string(*value) : ""; };
  return fmt::format("{},{},{},{},{}", cell(known.sm_mhz), cell(known.memory_mhz), csv_cell(known.throttle),
                     cell(known.other_processes), csv_cell(known.disturbance));
}

template <class CellOf>
void append_line(std::string& csv, const std::vector<std::string>& columns, CellOf cell_of) {
  for (const std::string& column : columns) csv += cell_of(column) + ',';
  csv.back() = '\n';
}

}  // namespace

std::string csv_cell(const Cell& cell) {
  std::string text = cell_text(cell);
  if (!std::holds_alternative<std::string>(cell)) return text;
  if (needs_formula_guard(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::vector<std::vector<std::string>> csv_lines(std::string_view csv) {
  std::vector<std::vector<std::string>> lines;
  std::vector<std::string> line(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i <= csv.size(); ++i) {
    const char c = i < csv.size() ? csv[i] : '\n';
    if (c == '"') {
      if (!is_quoted && i > 0 && csv[i - 1] == '"') line.back() += c;
      is_quoted = !is_quoted;
    } else if (!is_quoted && c == ',') {
      line.emplace_back();
    } else if (!is_quoted && (c == '\n' || c == '\r')) {
      if (line.size() > 1 || !line.front().empty()) lines.push_back(std::exchange(line, {""}));
    } else {
      line.back() += c;
    }
  }
  return lines;
}

std::string summary_csv(std::span<const Row* const> rows, const Labels& labels) {
  const std::vector<std::string> columns = summary_columns(rows, labels);
  std::string csv;
  append_line(csv, columns, csv_cell);
  for (const Row* row : rows) {
    auto cells = summary_cells(*row);
    if (labels.contains(row->label.id)) cells["label"] = csv_cell(labels.at(row->label.id));
    append_line(csv, columns, [&](const std::string& column) { return cells[column]; });
  }
  return csv;
}

std::string samples_csv(std::span<const Row* const> rows) {
  std::string csv = "case,repetition,phase,ms,sm_mhz,memory_mhz,throttle,other_processes,disturbed,round\n";
  for (const Row* row : rows) {
    std::vector<std::size_t> rounds;
    for (std::size_t round = 0; round < row->outcome.rounds.size(); ++round)
      rounds.insert(rounds.end(), row->outcome.rounds[round], round);
    for (const auto& [phase, ms] : row->outcome.phases) {
      rounds.resize(ms.size());
      for (std::size_t repetition = 0; repetition < ms.size(); ++repetition) {
        fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{}\n", csv_cell(row->label.id), repetition,
                       csv_cell(phase), csv_measurement(ms[repetition]),
                       conditions_cells(row->outcome, repetition), rounds[repetition]);
      }
    }
  }
  return csv;
}

}  // namespace opsweep
