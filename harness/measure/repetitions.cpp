#include "harness/measure/repetitions.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/core/sample_statistics.hpp"

namespace opsweep {
namespace {

class SilentReporter final : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// Flags win over the BENCHMARK_* variables, which could otherwise skip runs, add some or write files. A
// release ignores those that it does not have.
void override_environment() {
  static std::vector<std::string> flags{"opsweep",
                                        "--benchmark_list_tests=false",
                                        "--benchmark_dry_run=false",
                                        "--benchmark_out=",
                                        "--benchmark_min_warmup_time=0",
                                        "--benchmark_perf_counters=",
                                        "--benchmark_format=console",
                                        "--benchmark_out_format=json",
                                        "--benchmark_color=false",
                                        "--benchmark_time_unit=ms"};
  static std::vector<char*> arguments;
  if (!arguments.empty()) return;
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
}

}  // namespace

void repeat(int count, const std::function<double(int)>& repetition) {
  override_environment();
  int done = 0;
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("case",
                               [&](benchmark::State& state) {
                                 for ([[maybe_unused]] auto iteration : state) {
                                   state.SetIterationTime(repetition(done++) / 1000);
                                 }
                               })
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(count);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  if (done != count) throw std::logic_error("Google Benchmark ran the wrong number of repetitions");
}

std::string_view repeat_until_sure(double budget_seconds, const std::function<double()>& repetition) {
  constexpr double kTightInterval = 0.01;
  constexpr int kMinRepetitions = 10;
  constexpr int kMaxRepetitions = 100'000;
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(budget_seconds);
  std::vector<double> samples;
  const auto is_spent = [&] { return !samples.empty() && std::chrono::steady_clock::now() >= end; };
  for (int taken = 0; taken < kMaxRepetitions; taken = static_cast<int>(samples.size())) {
    // Each look at the interval is a chance to stop on a lucky streak, so they come ever more rarely.
    repeat(std::min(std::max(kMinRepetitions, taken / 2), kMaxRepetitions - taken),
           [&](int /*number*/) { return is_spent() ? 0 : samples.emplace_back(repetition()); });
    if (samples.size() >= kMinRepetitions && statistics_of(samples).relative_interval() <= kTightInterval)
      return "interval";
    if (is_spent()) return "budget";
  }
  return "count";
}

}  // namespace opsweep
