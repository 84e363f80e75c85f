#include "harness/measure/repetitions.hpp"

#include <benchmark/benchmark.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace opsweep {
namespace {

class SilentReporter final : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// Flags win over the BENCHMARK_* variables, which could otherwise skip runs, add some or write files.
void override_environment() {
  static std::vector<std::string> flags{"opsweep",
                                        "--benchmark_list_tests=false",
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

}  // namespace opsweep
