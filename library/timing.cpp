#include "opsweep/timing.hpp"

#include <dlfcn.h>

#include <chrono>
#include <optional>

#include "harness/cuda/tools.hpp"
#include "harness/measure/cache_flush.hpp"
#include "harness/measure/launch_gate.hpp"
#include "harness/results/statistics.hpp"

namespace opsweep {
namespace {

constexpr std::chrono::milliseconds kWarmUp{5};

std::filesystem::path modules_beside_library() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&modules_beside_library), &library);
  return std::filesystem::canonical(library.dli_fname).parent_path() / "ptx";
}

}  // namespace

struct Timer::State {
  Gpu gpu{modules_beside_library()};
  CacheFlush cache;
  Event start{Event::Use::timing};
  Event stop{Event::Use::timing};
};

Timer::Timer() : state_(std::make_unique<State>()) {}
Timer::~Timer() = default;
Timer::Timer(Timer&&) noexcept = default;
Timer& Timer::operator=(Timer&&) noexcept = default;

Times Timer::time(const std::function<void(const Stream&)>& queue_work, const TimerOptions& options) {
  if (options.repetitions < 1) throw InputError("a timing needs at least one repetition");
  const Stream& stream = state_->gpu.stream;
  std::optional<LaunchGate> gate;
  const auto run_once = [&] {
    if (options.reset) options.reset(stream);
    if (options.cold_cache) state_->cache.flush_gpu(state_->gpu);
    // Work that the CPU paces must not start before the clock does.
    gate ? gate->close() : stream.synchronize();
    state_->start.record(stream);
    queue_work(stream);
    state_->stop.record(stream);
    if (gate) gate->open();
    stream.synchronize();
    return state_->stop.ms_since(state_->start);
  };

  // This also loads every kernel, which behind a closed gate would wait for it.
  run_once();
  const auto warm = std::chrono::steady_clock::now() + kWarmUp;
  while (std::chrono::steady_clock::now() < warm) run_once();
  if (options.gate && !launches_may_block()) {
    gate.emplace(state_->gpu);
    run_once();
    if (gate->has_timed_out()) gate.reset();
  }

  Times times{.gated = gate.has_value()};
  for (int repetition = 0; repetition < options.repetitions; ++repetition) {
    times.samples_ms.push_back(run_once());
    if (gate && gate->has_timed_out()) times.gated = false;
  }
  const SampleStatistics statistics = statistics_of(times.samples_ms);
  times.median_ms = statistics.median;
  times.min_ms = statistics.min;
  times.ci_low_ms = statistics.ci_low;
  times.ci_high_ms = statistics.ci_high;
  return times;
}

}  // namespace opsweep
