#include "harness/cli/running/run_summary.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/running/answer_tables.hpp"
#include "harness/cli/text.hpp"
#include "harness/results/statistics.hpp"
#include "harness/sweep/race.hpp"

namespace opsweep {
namespace {

std::string median_cell(const Timing& timing) { return human_time(timing.ms.median); }

std::string interval_cell(const Timing& timing) {
  const SampleStatistics& ms = timing.ms;
  if (timing.repetitions < 2 || ms.median <= 0) return "";
  return fmt::format("±{:.1f}%", 100 * ms.relative_interval());
}

std::string rows_cell(const Timing& timing) {
  return timing.rows_per_s ? human_rate(*timing.rows_per_s) : "";
}

std::string bytes_cell(const Timing& timing) {
  return timing.gb_per_s ? fmt::format("{:.2f}", *timing.gb_per_s) : "";
}

std::string share_cell(const Timing& timing) {
  return timing.share_of_limit ? fmt::format("{:.0f}%", 100 * *timing.share_of_limit) : "";
}

std::string flags_cell(const Timing& timing) { return timing.flags(); }

std::string value_in(const Details& values, const std::string& name) {
  return values.contains(name) ? values.at(name) : "";
}

/// The columns in which the cases of modules differ, other than in which module it is and how it is tuned.
std::vector<const TableColumn*> workload_columns(const CaseTable& table,
                                                 const std::set<std::string>& tuning) {
  std::vector<const TableColumn*> columns;
  for (const TableColumn& column : table.columns) {
    if (column.heading == "module" || tuning.contains(column.heading)) continue;
    std::set<std::string_view> cells;
    for (std::size_t line = 0; line < table.cases.size(); ++line) {
      if (table.cases[line]->has("module")) cells.insert(column.cells[line]);
    }
    if (cells.size() > 1) columns.push_back(&column);
  }
  return columns;
}

/// Such as " at rows=1Mi, input=pinned+direct".
std::string workload_of(const std::vector<const TableColumn*>& columns, std::size_t line) {
  std::vector<std::string> parts;
  for (const TableColumn* column : columns) {
    if (!column->cells[line].empty()) parts.push_back(column->heading + '=' + column->cells[line]);
  }
  return parts.empty() ? "" : fmt::format(" at {}", fmt::join(parts, ", "));
}

}  // namespace

RunSummary::RunSummary(const Cases& cases, const JournalSet& journals,
                       const std::unordered_set<const Case*>& unfinished) {
  tally_.unfinished = unfinished.size();
  std::vector<const Row*> rows;
  for (const Case* c : cases) {
    if (unfinished.contains(c)) continue;
    const Row* row = rows.emplace_back(rows_[c] = journals.find(c->id()));
    tally_.add(row->label.id, row->outcome);
    for (const Case::Setting& setting : c->settings()) {
      if (setting.parameter->effect == Effect::tuning) tuning_columns_.insert(setting.parameter->name);
    }
    if (row->outcome.status != Status::unsupported) tried_.push_back(c);
  }
  for (const BestSetting& best : best_settings(rows, tuning_columns_)) best_[best.row] = best;
}

void RunSummary::print(const std::filesystem::path& folder) const {
  for (CaseTable& table : case_tables(tried_)) {
    const std::string best = best_settings_in(table);
    add_measurements(table);
    add_race(table);
    add_answers(table);
    add_verdicts(table);
    table.print();
    std::cout << best << (best.empty() ? "" : "\n");
    print_answer_tables(table.cases, folder);
  }
  tally_.print();
}

void RunSummary::add_measurements(CaseTable& table) const {
  const auto add_timed = [&](const char* heading, std::string (*cell)(const Timing&)) {
    table.add({heading, TableColumn::Align::right, [&](const Case& c) {
                 const auto timing = timing_of(outcome_of(c));
                 return timing ? cell(*timing) : "";
               }});
  };
  const auto add_detail = [&](const char* heading, const char* name) {
    table.add({heading, TableColumn::Align::right,
               [&](const Case& c) { return value_in(outcome_of(c).details, name); }});
  };
  add_timed("median", median_cell);
  add_timed("interval", interval_cell);
  add_timed("rows/s", rows_cell);
  add_timed("GB/s", bytes_cell);
  add_timed("of limit", share_cell);
  add_detail("ns/access", "ns_per_access");
  add_detail("cycles", "cycles_per_access");
  add_detail("µs/launch", "us_per_launch");
  const auto add_counted = [&](const char* heading, const char* name) {
    table.add({heading, TableColumn::Align::right, [&](const Case& c) {
                 const std::string bytes = value_in(outcome_of(c).counters, name);
                 return bytes.empty() ? "" : human_bytes(std::stoull(bytes));
               }});
  };
  table.add({"stored", TableColumn::Align::right, [&](const Case& c) {
               const auto bytes = outcome_of(c).stored_bytes;
               return bytes && (!c.encodings().empty() || c.has("counters")) ? human_bytes(*bytes) : "";
             }});
  add_counted("in GPU memory", "dram_bytes");
  add_counted("over the link", "link_bytes");
  add_timed("flags", flags_cell);
}

void RunSummary::add_race(CaseTable& table) const {
  const Race race = race_among(table.cases);
  const auto speed_up = [&](const Case& c) -> std::string {
    if (!race.counterparts.contains(&c)) return "";
    const auto own = timing_of(outcome_of(c));
    const auto baseline = timing_of(outcome_of(*race.counterparts.at(&c)));
    if (!own || !baseline || own->ms.median <= 0) return "";
    return human_factor(baseline->ms.median / own->ms.median);
  };
  const auto choice = [&](const Case& c) {
    return c.variant().name == "auto" ? value_in(outcome_of(c).details, "algorithm") : "";
  };
  table.add({"speed-up over " + race.baseline, TableColumn::Align::right, speed_up});
  table.add({"auto chose", TableColumn::Align::left, choice});
}

void RunSummary::add_answers(CaseTable& table) const {
  for (const std::string& name : table.cases.front()->description().answers) {
    table.add({"answer." + name, TableColumn::Align::right, [&](const Case& c) {
                 return is_on_own_data(c) ? value_in(outcome_of(c).answers, name) : "";
               }});
  }
}

void RunSummary::add_verdicts(CaseTable& table) const {
  const auto best = [&](const Case& c) { return best_.contains(rows_.at(&c)) ? "best" : ""; };
  const auto failure = [&](const Case& c) {
    const Status status = outcome_of(c).status;
    return is_failure(status) ? fmt::format("{} in case {}", status_name(status), c.id()) : "";
  };
  table.add({"setting", TableColumn::Align::left, best});
  table.add({"failure", TableColumn::Align::left, failure});
}

std::string RunSummary::best_settings_in(const CaseTable& table) const {
  const std::vector<const TableColumn*> workload = workload_columns(table, tuning_columns_);
  std::string lines;
  for (std::size_t line = 0; line < table.cases.size(); ++line) {
    const auto found = best_.find(rows_.at(table.cases[line]));
    if (found == best_.end()) continue;
    const BestSetting& best = found->second;
    std::string text = fmt::format("best of {} of {}{}:", counted(best.candidates, "setting"),
                                   best.row->label.text_of("module"), workload_of(workload, line));
    for (const auto& [column, value] : best.setting) text += fmt::format(" {}={}", column, cell_text(value));
    text += fmt::format(", {} in case {}", human_time(best.median_ms), best.row->label.id);
    if (best.runner_up_ms)
      text += fmt::format("; the next takes {:.1f}% longer", 100 * (*best.runner_up_ms / best.median_ms - 1));
    lines += printable(text) + '\n';
  }
  return lines;
}

ExitStatus RunSummary::exit_status() const {
  if (!tally_.failures.empty()) return ExitStatus::case_failed;
  return count(Status::ok) > 0 ? ExitStatus::success : ExitStatus::nothing_could_run;
}

}  // namespace opsweep
