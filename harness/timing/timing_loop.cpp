#include "harness/timing/timing_loop.hpp"

#include <chrono>

#include "harness/cuda/tools.hpp"

namespace opsweep {

void TimingLoop::restore_starting_state() {
  work_.reset();
  if (work_.cold_cache && work_.cpu_threads > 0) cache_.flush_cpu(work_.cpu_threads);
  if (gpu_ == nullptr) return;
  if (work_.cold_cache) cache_.flush_gpu(*gpu_);
  // The clock starts when the GPU reaches its first event. The CPU must not get a head start on its work.
  if (work_.is_paced_by_cpu) gpu_->stream.synchronize();
}

void TimingLoop::queue_work() {
  timeline_.start();
  work_.run();
  timeline_.stop();
}

void TimingLoop::run_from_here() {
  queue_work();
  static_cast<void>(timeline_.times());
}

PhaseMs TimingLoop::run_once() {
  restore_starting_state();
  if (gate_) gate_->close();
  queue_work();
  if (gate_) gate_->open();
  return timeline_.times();
}

void TimingLoop::warm_up() {
  // This is long enough for the clocks to rise again after a pause.
  constexpr std::chrono::milliseconds kWarmUp{5};
  // Beside a longer run, launch gaps are lost in the noise.
  constexpr double kMaxGatedMs = 10;
  const auto end = std::chrono::steady_clock::now() + kWarmUp;
  double ms = 0;
  do {
    ms = run_once().front().second;
  } while (std::chrono::steady_clock::now() < end);
  if (gpu_ == nullptr || work_.is_paced_by_cpu || ms > kMaxGatedMs || launches_may_block()) return;

  // The runs so far have loaded every kernel; loading one behind a closed gate would wait for it.
  gate_.emplace(*gpu_);
  // A run that waits for the GPU, or overfills its queue, times out every time. A busy CPU seldom does twice.
  for (int attempt = 0; attempt < 2; ++attempt) {
    run_once();
    if (!gate_->has_timed_out()) return;
  }
  gate_.reset();
}

}  // namespace opsweep
