#pragma once

#include <functional>
#include <optional>

#include "harness/timing/cache_flush.hpp"
#include "harness/timing/launch_gate.hpp"
#include "harness/timing/timeline.hpp"

namespace opsweep {

/// How work is timed, by `opsweep run` and by the library alike. docs/method.md gives the reasons.
class TimingLoop {
 public:
  struct Work {
    std::function<void()> reset;  ///< Restores the starting state, off the clock.
    std::function<void()> run;
    bool cold_cache = true;
    /// The threads that do a part of the work, whose cache is flushed too.
    int cpu_threads = 0;
    /// Whether the CPU's part is meant to be timed, so that it may not queue work ahead.
    bool is_paced_by_cpu = false;
  };

  /// `gpu` is null for work on the CPU alone.
  TimingLoop(Gpu* gpu, CacheFlush& cache, Timeline& timeline, Work work)
      : gpu_(gpu), cache_(cache), timeline_(timeline), work_(std::move(work)) {}

  /// Resets the work and flushes the caches, as `run_once` does first.
  void restore_starting_state();
  PhaseMs run_once();
  /// Runs the work in the state that it is in, with no gate, and waits for it.
  void run_from_here();
  /// Also decides whether later runs wait at the gate. A run must have come before it.
  void warm_up();

  [[nodiscard]] bool is_gated() const { return gate_.has_value(); }
  /// Whether the last run began before all of it was queued, though it was meant to wait.
  [[nodiscard]] bool has_gate_timed_out() { return gate_ && gate_->has_timed_out(); }

 private:
  void queue_work();

  Gpu* gpu_;
  CacheFlush& cache_;
  Timeline& timeline_;
  Work work_;
  std::optional<LaunchGate> gate_;
};

}  // namespace opsweep
