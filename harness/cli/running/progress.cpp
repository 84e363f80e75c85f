#include "harness/cli/running/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "harness/cli/text.hpp"
#include "harness/results/statistics.hpp"

namespace opsweep {
namespace {

constexpr std::size_t bar_width = 24;

/// A line that wraps cannot be drawn over. A terminal that does not know its width reports 0.
std::string cut_to_terminal(const std::string& line) {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col == 0 ? line : line.substr(0, size.ws_col - 1);
}

}  // namespace

Progress::Progress(std::size_t total) : total_(total), on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() { erase_bar(); }

void Progress::starting(const Case& c) const {
  if (!on_terminal_) return;
  const std::string bar(bar_width * done_ / total_, '#');
  erase_bar();
  std::cerr << cut_to_terminal(fmt::format("[{:-<{}}] {}/{}{}  {} {}", bar, bar_width, done_, total_,
                                           time_left(), c.description().name, c.variant().name));
}

void Progress::finished(const Row& row) {
  ++done_;
  const CaseLabel& label = row.label;
  const Outcome& outcome = row.outcome;
  if (on_terminal_ && !is_failure(outcome.status)) return;

  std::string result(status_name(outcome.status));
  if (const auto timing = timing_of(outcome))
    result += ", " + human_time(timing->ms.median) + (timing->is_unverified ? ", unverified" : "");
  if (is_failure(outcome.status)) result += ", " + printable(outcome.message);
  erase_bar();
  std::cerr << fmt::format("[{}/{}] {} {} {}: {}\n", done_, total_, label.id, label.operator_name,
                           label.variant, result);
}

std::string Progress::time_left() const {
  if (done_ == 0) return "";
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  return fmt::format("  {} left", clock_time(spent.count() / static_cast<double>(done_) *
                                             static_cast<double>(total_ - done_)));
}

void Progress::erase_bar() const {
  if (on_terminal_) std::cerr << "\r\033[K";
}

}  // namespace opsweep
