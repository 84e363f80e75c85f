#pragma once

#include <cstddef>
#include <unordered_map>
#include <unordered_set>
#include <vector>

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

  /// Tables of the cases that were tried, the best settings, and the tally.
  void print() const;

  [[nodiscard]] std::size_t count(Status status) const { return tally_.count(status); }
  /// Of a run that has finished.
  [[nodiscard]] ExitStatus exit_status() const;

 private:
  [[nodiscard]] const Outcome& outcome_of(const Case& c) const { return rows_.at(&c)->outcome; }
  void print_measurements() const;
  void print_best_settings() const;

  Cases tried_;
  std::unordered_map<const Case*, const Row*> rows_;
  std::vector<BestSetting> best_;
  Tally tally_;
};

}  // namespace opsweep
