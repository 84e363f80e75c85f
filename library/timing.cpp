#include "opsweep/timing.hpp"
#include "harness/core/sample_statistics.hpp"
#include "harness/timing/timing_loop.hpp"

#include <dlfcn.h>

namespace opsweep {
namespace {

std::filesystem::path modules_beside_library() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&modules_beside_library), &library);
  return std::filesystem::canonical(library.dli_fname).parent_path() / "ptx";
}

}  // namespace

struct Timer::State {
  Gpu gpu{modules_beside_library()};
  CacheFlush cache;
  Timeline timeline{&gpu.stream};
};

Timer::Timer() : state_(std::make_unique<State>()) {}
Timer::~Timer() = default;
Timer::Timer(Timer&&) noexcept = default;
Timer& Timer::operator=(Timer&&) noexcept = default;

Times Timer::time(const std::function<void(const Stream&)>& queue_work, const TimerOptions& options) {
  if (options.repetitions < 1) throw InputError("a timing needs at least one repetition");
  const Stream& stream = state_->gpu.stream;
  TimingLoop loop(&state_->gpu, state_->cache, state_->timeline,
                  {.reset =
                       [&] {
                         if (options.reset) options.reset(stream);
                       },
                   .run = [&] { queue_work(stream); },
                   .cold_cache = options.cold_cache,
                   .is_paced_by_cpu = !options.gate});
  loop.run_once();
  loop.warm_up();
  Times times{.gated = loop.is_gated()};
  for (int repetition = 0; repetition < options.repetitions; ++repetition) {
    times.samples_ms.push_back(loop.run_once().front().second);
    if (loop.has_gate_timed_out()) times.gated = false;
  }
  const SampleStatistics statistics = statistics_of(times.samples_ms);
  times.median_ms = statistics.median;
  times.min_ms = statistics.min;
  times.ci_low_ms = statistics.ci_low;
  times.ci_high_ms = statistics.ci_high;
  return times;
}

}  // namespace opsweep
