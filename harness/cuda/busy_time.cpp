#include "harness/cuda/busy_time.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace opsweep {

void BusyTime::mark(const Stream& stream) {
  // The warm-up creates the events that the timed runs need.
  if (marks_ == events_.size()) events_.emplace_back(Event::Use::timing);
  events_[marks_++].record(stream);
}

double BusyTime::ms() const {
  std::vector<std::pair<double, double>> intervals;
  for (std::size_t i = 0; i < marks_; i += 2) {
    intervals.emplace_back(events_[i].ms_since(events_[0]), events_[i + 1].ms_since(events_[0]));
  }
  std::ranges::sort(intervals);
  double busy = 0;
  double covered_until = std::numeric_limits<double>::lowest();
  for (const auto& [begin, end] : intervals) {
    busy += std::max(0.0, end - std::max(begin, covered_until));
    covered_until = std::max(covered_until, end);
  }
  return busy;
}

}  // namespace opsweep
