#include "harness/cli/running/run_summary.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/case_table.hpp"
#include "harness/cli/text.hpp"
#include "harness/results/statistics.hpp"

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

}  // namespace

RunSummary::RunSummary(const Cases& cases, const JournalSet& journals,
                       const std::unordered_set<const Case*>& unfinished) {
  tally_.unfinished = unfinished.size();
  std::vector<const Row*> rows;
  std::set<std::string> tuning_columns;
  for (const Case* c : cases) {
    if (unfinished.contains(c)) continue;
    const Row* row = rows.emplace_back(rows_[c] = journals.find(c->id()));
    tally_.add(row->label.id, row->outcome);
    for (const Case::Setting& setting : c->settings()) {
      if (setting.parameter->effect == Effect::tuning) tuning_columns.insert(setting.parameter->name);
    }
    if (row->outcome.status != Status::unsupported) tried_.push_back(c);
  }
  best_ = best_settings(rows, tuning_columns);
}

void RunSummary::print() const {
  print_measurements();
  print_best_settings();
  tally_.print();
}

void RunSummary::print_measurements() const {
  const auto timed = [this](const char* heading, std::string (*cell)(const Timing&)) {
    return CaseColumn{heading, TableColumn::Align::right, [this, cell](const Case& c) {
                        const auto timing = timing_of(outcome_of(c));
                        return timing ? cell(*timing) : "";
                      }};
  };
  const auto figure = [this](const char* heading, const char* name) {
    return CaseColumn{heading, TableColumn::Align::right, [this, name](const Case& c) {
                        const Details& details = outcome_of(c).details;
                        return details.contains(name) ? details.at(name) : "";
                      }};
  };
  const auto failure = [this](const Case& c) {
    const Status status = outcome_of(c).status;
    return is_failure(status) ? fmt::format("{} in case {}", status_name(status), c.id()) : "";
  };
  std::unordered_set<const Row*> winners;
  for (const BestSetting& best : best_) winners.insert(best.row);
  const auto best = [&](const Case& c) { return winners.contains(rows_.at(&c)) ? "best" : ""; };
  print_case_tables(tried_, {timed("median", median_cell),
                             timed("interval", interval_cell),
                             timed("rows/s", rows_cell),
                             timed("GB/s", bytes_cell),
                             timed("of limit", share_cell),
                             figure("ns/access", "ns_per_access"),
                             figure("cycles", "cycles_per_access"),
                             figure("µs/launch", "us_per_launch"),
                             timed("flags", flags_cell),
                             {"setting", TableColumn::Align::left, best},
                             {"failure", TableColumn::Align::left, failure}});
}

void RunSummary::print_best_settings() const {
  for (const BestSetting& best : best_) {
    std::string text = fmt::format("best of {} of {}:", counted(best.candidates, "setting"),
                                   best.row->label.text_of("module"));
    for (const auto& [column, value] : best.setting) text += fmt::format(" {}={}", column, cell_text(value));
    text += fmt::format(", {} in case {}", human_time(best.median_ms), best.row->label.id);
    if (best.runner_up_ms)
      text += fmt::format("; the next takes {:.1f}% longer", 100 * (*best.runner_up_ms / best.median_ms - 1));
    std::cout << printable(text) << '\n';
  }
}

ExitStatus RunSummary::exit_status() const {
  if (!tally_.failures.empty()) return ExitStatus::case_failed;
  return count(Status::ok) > 0 ? ExitStatus::success : ExitStatus::nothing_could_run;
}

}  // namespace opsweep
