#include "harness/measure/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "harness/measure/repetitions.hpp"

namespace opsweep {
namespace {

// Long enough for clocks to rise again after the pause that verifying makes.
constexpr std::chrono::milliseconds kWarmUp{5};

const Stream* stream_of(const Gpu* gpu) { return gpu != nullptr ? &gpu->stream : nullptr; }

}  // namespace

Measurement::Measurement(const Case& c, const std::vector<Input>& inputs, const Reference& reference,
                         ColumnStore& columns, CacheFlush& cache, Gpu* gpu)
    : case_(c),
      reference_(reference),
      cache_(cache),
      gpu_(gpu),
      workspace_(c, inputs, gpu),
      workload_(c.description().implementation->prepare(c, reference.catalogue, workspace_)),
      timeline_(stream_of(gpu)),
      run_(stream_of(gpu), timeline_, place(inputs, columns)) {}

std::map<std::string, Run::PlacedInput> Measurement::place(const std::vector<Input>& inputs,
                                                           ColumnStore& columns) {
  std::map<std::string, Run::PlacedInput> placed;
  for (const auto& [role, table] : inputs) {
    const FeedShape& shape = workspace_.input(role);
    for (const Column& column : table) {
      inputs_.push_back(&columns.place(column, shape.placement.memory, gpu_));
      placed[role].columns.push_back({inputs_.back(), column.value_bytes()});
    }
    if (gpu_ != nullptr) placed[role].feed = make_feed(shape, placed[role].columns);
  }
  return placed;
}

void Measurement::take(Outcome& outcome) {
  workspace_.poison();
  run_once();
  verify("before timing");
  warm_up();

  const auto repetitions = static_cast<int>(case_.integer("repetitions"));
  std::vector<PhaseTimes> phases;
  repeat(repetitions, [&](int repetition) {
    if (repetition == repetitions - 1) workspace_.poison();
    const auto times = run_once();
    phases.resize(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
      phases[i].phase = times[i].first;
      phases[i].ms.push_back(times[i].second);
    }
    return times.front().second;
  });
  outcome.answers = verify("after timing");
  outcome.details = workspace_.details();
  outcome.phases = std::move(phases);
}

void Measurement::restore_starting_state() {
  const bool cold = case_.word("cache") == "cold";
  if (gpu_ == nullptr) {
    if (cold) cache_.flush_cpu(workspace_.threads());
    return;
  }
  for (const Allocation* memory : inputs_) memory->send_to_host(gpu_->stream);
  for (const Allocation& memory : workspace_.allocations()) memory.send_to_host(gpu_->stream);
  if (cold) cache_.flush_gpu(*gpu_);
  // The clock starts when the GPU reaches its first event. The CPU must not get a head start on a transfer.
  if (std::ranges::any_of(case_.placements(), [](const auto& role) { return role.placement.chunked(); })) {
    gpu_->stream.synchronize();
  }
}

std::vector<std::pair<std::string, double>> Measurement::run_once() {
  restore_starting_state();
  timeline_.start();
  workload_->run(run_);
  return timeline_.stop();
}

void Measurement::warm_up() {
  const auto end = std::chrono::steady_clock::now() + kWarmUp;
  do {
    run_once();
  } while (std::chrono::steady_clock::now() < end);
}

Answers Measurement::verify(std::string_view when) const {
  const Result result = workload_->observe();
  for (const auto& [name, expected] : reference_.result.answers) {
    const auto found = result.answers.find(name);
    const std::string returned = found != result.answers.end() ? found->second : "missing";
    if (returned != expected) {
      throw CaseFailure(Status::wrong_result, fmt::format("{}, {} is {}, but the reference gives {}", when,
                                                          name, returned, expected));
    }
  }
  if (result.output != reference_.result.output) {
    throw CaseFailure(Status::wrong_result,
                      fmt::format("{}, the output's rows differ from the reference's", when));
  }
  return result.answers;
}

}  // namespace opsweep
