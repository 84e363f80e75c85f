#include "harness/cli/run_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <iterator>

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

RunSummary::RunSummary(std::span<const Case> cases, const Journal& journal) : journal_(&journal) {
  for (const Case& c : cases) {
    if (const Row* row = journal.find(c.id())) {
      finished_.push_back(&c);
      ++counts_[row->outcome.status];
    } else {
      ++unfinished_;
    }
  }
}

void RunSummary::print() const {
  print_measurements();
  print_reasons();
  print_counts();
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
  std::vector<const Case*> tried;
  std::ranges::copy_if(finished_, std::back_inserter(tried),
                       [this](const Case* c) { return outcome_of(*c).status != Status::unsupported; });
  print_case_tables(tried, {timed("median", median_cell),
                            timed("interval", interval_cell),
                            timed("rows/s", rows_cell),
                            timed("GB/s", bytes_cell),
                            timed("of limit", share_cell),
                            figure("ns/access", "ns_per_access"),
                            figure("cycles", "cycles_per_access"),
                            figure("µs/launch", "us_per_launch"),
                            timed("flags", flags_cell),
                            {"failure", TableColumn::Align::left, failure}});
}

void RunSummary::print_reasons() const {
  std::map<std::string, std::size_t> unsupported;
  for (const Case* c : finished_) {
    const Outcome& outcome = outcome_of(*c);
    if (outcome.status == Status::unsupported) ++unsupported[outcome.message];
    if (!is_failure(outcome.status)) continue;
    std::cout << fmt::format("{} in case {}: {}\n", status_name(outcome.status), c->id(),
                             printable_lines(outcome.message));
  }
  for (const auto& [reason, cases] : unsupported) {
    std::cout << fmt::format("{} unsupported: {}\n", counted(cases, "case"), printable_lines(reason));
  }
}

void RunSummary::print_counts() const {
  std::vector<std::string> parts;
  parts.reserve(counts_.size() + 1);
  for (const auto& [status, cases] : counts_)
    parts.push_back(fmt::format("{} {}", cases, status_name(status)));
  if (unfinished_ > 0) parts.push_back(fmt::format("{} not run", unfinished_));
  std::cout << fmt::format("{}: {}\n", counted(finished_.size() + unfinished_, "case"),
                           fmt::join(parts, ", "));
}

std::size_t RunSummary::count(Status status) const {
  return counts_.contains(status) ? counts_.at(status) : 0;
}

ExitStatus RunSummary::exit_status() const {
  if (unfinished_ > 0) return ExitStatus::stopped_early;
  if (count(Status::ok) + count(Status::unsupported) < finished_.size()) return ExitStatus::case_failed;
  return count(Status::ok) > 0 ? ExitStatus::success : ExitStatus::nothing_could_run;
}

}  // namespace opsweep
