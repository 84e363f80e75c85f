#include "harness/measure/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "harness/measure/memory_details.hpp"
#include "harness/measure/repetitions.hpp"

namespace opsweep {
namespace {

// Long enough for clocks to rise again after the pause that verifying makes.
constexpr std::chrono::milliseconds kWarmUp{5};

// Each chunk takes four events to time.
constexpr u64 kMostChunks = 1 << 18;

const Stream* stream_of(const Gpu* gpu) { return gpu != nullptr ? &gpu->stream : nullptr; }

}  // namespace

Measurement::Measurement(const Case& c, const std::vector<Input>& inputs, const Reference& reference,
                         const Site& site, ColumnStore& columns, CacheFlush& cache, Gpu* gpu)
    : case_(c),
      reference_(reference),
      cache_(cache),
      gpu_(gpu),
      workspace_(c, inputs, site, gpu),
      workload_(c.description().implementation->prepare(c, reference.catalogue, workspace_)),
      timeline_(stream_of(gpu)),
      run_(stream_of(gpu), timeline_, inputs_) {
  for (const Input& input : inputs) place(input, site, columns);
  for (const Allocation& memory : workspace_.allocations()) buffers_.push_back(&memory);
  for (const auto& [name, memory] : workspace_.fetchable_spills()) {
    const FeedShape& shape = workspace_.input(name);
    inputs_[name] = {shape, {}, make_feed(shape, {{memory, shape.row_bytes}}, memory->spec(), transfers_)};
    moves_chunks_ = true;
  }
}

void Measurement::place(const Input& input, const Site& site, ColumnStore& columns) {
  const FeedShape& shape = workspace_.input(input.role);
  if (shape.placement.chunked() && shape.rows > kMostChunks * shape.transfer_rows) {
    throw Unsupported(
        fmt::format("{} would be more than {} chunks; raise chunk_bytes", input.role, kMostChunks));
  }
  moves_chunks_ |= shape.placement.chunked();
  Run::PlacedInput& placed = inputs_[input.role] = {.shape = shape};
  for (const Column& column : input.table) {
    buffers_.push_back(&columns.place(column, site.memory_for(case_, input.role, column), gpu_));
    placed.columns.push_back({buffers_.back(), static_cast<u64>(column.value_bytes())});
  }
  if (gpu_ == nullptr) return;
  placed.feed = make_feed(shape, placed.columns, site.memory_for(case_, placements::pinned_copy), transfers_);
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
  outcome.details = details();
  outcome.phases = std::move(phases);
}

void Measurement::restore_starting_state() {
  const bool cold = case_.word("cache") == "cold";
  if (cold && case_.uses_cpu()) cache_.flush_cpu(workspace_.threads());
  if (gpu_ == nullptr) return;
  for (const Allocation* buffer : buffers_) buffer->restore(gpu_->stream);
  for (const auto& [role, input] : inputs_) input.feed->reset();
  transfers_.moving.clear();
  transfers_.waiting.clear();
  if (cold) cache_.flush_gpu(*gpu_);
  // The clock starts when the GPU reaches its first event. The CPU must not get a head start on its work.
  if (moves_chunks_ || case_.uses_cpu()) gpu_->stream.synchronize();
}

std::vector<std::pair<std::string, double>> Measurement::run_once() {
  const u64 runs = case_.count("reuse");
  restore_starting_state();
  timeline_.start();
  for (u64 run = 0; run < runs; ++run) {
    // The CPU may not start over while the GPU still reads what it wrote.
    if (run > 0 && gpu_ != nullptr && case_.uses_cpu()) gpu_->stream.synchronize();
    workload_->run(run_);
  }
  auto times = timeline_.stop();
  if (moves_chunks_) {
    const double computing = std::max(0.0, times.front().second - transfers_.waiting.ms());
    times.insert(times.end(), {{"transfer", transfers_.moving.ms()}, {"compute", computing}});
  }
  return times;
}

void Measurement::warm_up() {
  const auto end = std::chrono::steady_clock::now() + kWarmUp;
  do {
    run_once();
  } while (std::chrono::steady_clock::now() < end);
}

Details Measurement::details() const {
  Details details = describe_memory(buffers_);
  details.insert(workspace_.details().begin(), workspace_.details().end());
  details.insert(run_.details.begin(), run_.details.end());
  if (gpu_ != nullptr)
    details["peak_device_bytes"] = std::to_string(workspace_.needs().device + workspace_.needs().unified);
  for (const auto& [role, input] : inputs_) {
    if (input.columns.empty() || input.shape.landing_rows() == 0 || case_.integer("reuse") == 1) continue;
    details["copies_of_" + role] = input.shape.stays ? "1" : std::to_string(case_.integer("reuse"));
  }
  return details;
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
