#include "harness/timing/timeline.hpp"

#include <nvtx3/nvToolsExt.h>

#include <algorithm>

namespace opsweep {

void Timeline::start() {
  marks_ = 0;
  instants_.clear();
  phases_.clear();
  nvtxRangePushA("repetition");
  mark();
}

void Timeline::begin_phase(std::string_view name) {
  if (!phases_.empty()) {
    if (phases_.back() == name) return;
    mark();
    nvtxRangePop();
  }
  phases_.push_back(name);
  nvtxRangePushA(std::string(name).c_str());
}

void Timeline::stop() {
  mark();
  if (!phases_.empty()) nvtxRangePop();
}

PhaseMs Timeline::times() {
  if (stream_ != nullptr) stream_->synchronize();
  nvtxRangePop();

  PhaseMs times{{"total", ms_between(0, marks_ - 1)}};
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    auto phase = std::ranges::find_if(times, [&](const auto& time) { return time.first == phases_[i]; });
    if (phase == times.end()) phase = times.emplace(phase, phases_[i], 0);
    phase->second += ms_between(i, i + 1);
  }
  return times;
}

void Timeline::mark() {
  if (stream_ == nullptr) {
    instants_.push_back(std::chrono::steady_clock::now());
  } else {
    // The warm-up creates all the events that the timed runs need.
    if (marks_ == events_.size()) events_.emplace_back(Event::Use::timing);
    events_[marks_].record(*stream_);
  }
  ++marks_;
}

double Timeline::ms_between(std::size_t first_mark, std::size_t last_mark) const {
  if (stream_ != nullptr) return events_[last_mark].ms_since(events_[first_mark]);
  return std::chrono::duration<double, std::milli>(instants_[last_mark] - instants_[first_mark]).count();
}

}  // namespace opsweep
