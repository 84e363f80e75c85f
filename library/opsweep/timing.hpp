#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "opsweep/device.hpp"

namespace opsweep {

struct TimerOptions {
  int repetitions = 10;
  bool cold_cache = true;  ///< Whether the L2 cache is emptied before each repetition.
  /// Whether the GPU is held until the work is queued. Turn it off if the CPU does part of the work.
  bool gate = true;
  /// Restores the starting state before each run, off the clock.
  std::function<void(const Stream&)> reset;
};

struct Times {
  std::vector<double> samples_ms;  ///< In the order taken.
  double median_ms = 0;
  double min_ms = 0;
  /// The 95% interval of the median; with fewer than six samples, their range.
  double ci_low_ms = 0;
  double ci_high_ms = 0;
  /// Whether all the work was queued before the clock started, so that no sample has launch gaps in it.
  bool gated = false;
};

/// Times work on the GPU as `opsweep run` does. It checks no answers: verify yours before you trust a time.
class Timer {
 public:
  /// Throws Unsupported without a GPU.
  Timer();
  ~Timer();
  Timer(Timer&&) noexcept;
  Timer& operator=(Timer&&) noexcept;

  /// `queue_work` queues its work on the stream that it is given. It also runs a few times to warm up. All
  /// has finished on return.
  Times time(const std::function<void(const Stream&)>& queue_work, const TimerOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace opsweep
