#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "harness/cli/case_table.hpp"
#include "harness/cli/commands/commands.hpp"
#include "harness/cli/tally.hpp"
#include "harness/results/journal_set.hpp"
#include "harness/results/tuning.hpp"
#include "harness/sweep/sharing.hpp"

namespace opsweep {

/// What became of the cases of one `run`, whether they finished now or in an earlier one.
class RunSummary {
 public:
  /// The `unfinished` cases count as not run, even if an earlier attempt has left a row.
  RunSummary(const Cases& cases, const JournalSet& journals,
             const std::unordered_set<const Case*>& unfinished);

  /// Tables of the cases that were tried, each with its best settings and answers, and then the tally.
  void print(const std::filesystem::path& folder) const;

  [[nodiscard]] std::size_t count(Status status) const { return tally_.count(status); }
  /// Of a run that has finished.
  [[nodiscard]] ExitStatus exit_status() const;

 private:
  [[nodiscard]] const Outcome& outcome_of(const Case& c) const { return rows_.at(&c)->outcome; }
  void add_measurements(CaseTable& table) const;
  void add_race(CaseTable& table) const;
  void add_answers(CaseTable& table) const;
  void add_verdicts(CaseTable& table) const;
  [[nodiscard]] std::string best_settings_in(const CaseTable& table) const;

  Cases tried_;
  std::unordered_map<const Case*, const Row*> rows_;
  std::set<std::string> tuning_columns_;
  std::unordered_map<const Row*, BestSetting> best_;
  Tally tally_;
};

}  // namespace opsweep
