#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "harness/cli/commands.hpp"
#include "harness/experiment/case.hpp"
#include "harness/results/journal.hpp"

namespace opsweep {

/// What became of the cases of one `run`, whether they finished now or in an earlier one.
class RunSummary {
 public:
  RunSummary(std::span<const Case> cases, const Journal& journal);

  /// Tables of the cases that were tried, each reason why others were not, and a count of each status.
  void print() const;

  [[nodiscard]] std::size_t count(Status status) const;
  [[nodiscard]] ExitStatus exit_status() const;

 private:
  [[nodiscard]] const Outcome& outcome_of(const Case& c) const { return journal_->find(c.id())->outcome; }
  void print_measurements() const;
  void print_reasons() const;
  void print_counts() const;

  const Journal* journal_;
  std::vector<const Case*> finished_;
  std::map<Status, std::size_t> counts_;
  std::size_t unfinished_ = 0;
};

}  // namespace opsweep
