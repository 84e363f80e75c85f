#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/cuda/stream.hpp"

namespace opsweep {

/// The milliseconds of `total`, and then of each phase.
using PhaseMs = std::vector<std::pair<std::string, double>>;

/// Times one repetition and its phases: with events on `stream`, or by the CPU's clock if that is null.
/// Each phase is an NVTX range too.
class Timeline {
 public:
  explicit Timeline(const Stream* stream) : stream_(stream) {}

  void start();
  /// Ends the current phase. The first phase begins at `start`.
  void begin_phase(std::string_view name);
  /// Ends the last phase, without waiting for the GPU.
  void stop();
  /// Waits for the work. A phase that recurs is summed.
  PhaseMs times();

 private:
  void mark();
  [[nodiscard]] double ms_between(std::size_t first_mark, std::size_t last_mark) const;

  const Stream* stream_;
  std::size_t marks_ = 0;
  std::vector<Event> events_;
  std::vector<std::chrono::steady_clock::time_point> instants_;
  std::vector<std::string_view> phases_;
};

}  // namespace opsweep
