#include "harness/measure/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "harness/cuda/tools.hpp"
#include "harness/measure/memory_details.hpp"
#include "harness/measure/repetitions.hpp"
#include "harness/measure/sample_log.hpp"
#include "harness/measure/traffic.hpp"

namespace opsweep {
namespace {

// Long enough for clocks to rise again after the pause that verifying makes.
constexpr std::chrono::milliseconds kWarmUp{5};

// Beside a longer run, launch gaps are lost in the noise.
constexpr double kLongestGatedMs = 10;

// Each chunk takes four events to time.
constexpr u64 kMostChunks = 1 << 18;

const Stream* stream_of(const Gpu* gpu) { return gpu != nullptr ? &gpu->stream : nullptr; }

/// Puts `when` in front of the message of a failure.
template <class Check>
auto stating(std::string_view when, const Check& check) {
  try {
    return check();
  } catch (const CaseFailure& failure) {
    throw CaseFailure(failure.status(), fmt::format("{}, {}", when, failure.what()));
  }
}

}  // namespace

Measurement::Measurement(const Case& c, const std::vector<Input>& inputs, const Reference& reference,
                         const Site& site, ColumnStore& columns, CacheFlush& cache, Gpu* gpu, Runs runs)
    : case_(c),
      reference_(reference),
      cache_(cache),
      gpu_(gpu),
      runs_(runs),
      tables_(inputs),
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
  if (case_.has("module")) watch_inputs();
  rehearse();
  poison();
  const auto first_times = run_once();

  Outcome measured;
  if (runs_ == Runs::once) {
    measured.answers = verify("in its one run");
    for (const auto& [phase, ms] : first_times) measured.phases.push_back({phase, {ms}});
  } else {
    verify("before timing");
    warm_up();
    // The other two checks start from poison, but most timed runs start from leftovers.
    if (watch_) verify("in a run on what the one before had left");
    time_repetitions(measured);
    measured.answers = verify("after timing");
  }
  measured.details.merge(details());

  const Work work = work_of(case_, tables_, workspace_.output_bytes(), measured.answers);
  measured.input_rows = work.rows * case_.count("reuse");
  measured.input_bytes = work.bytes * case_.count("reuse");
  measured.traffic = traffic_of(case_, work, workspace_.gpu(), buffers_);
  outcome = std::move(measured);
}

void Measurement::watch_inputs() {
  restore_starting_state();
  watch_.emplace(*gpu_, run_, tables_);
}

void Measurement::rehearse() {
  for (std::size_t i = 0; i < workload_->rehearsals(); ++i) {
    poison();
    restore_starting_state();
    stating("in the kernel that `expect` names", [&] {
      workload_->rehearse(run_, i);
      check_side_effects();
    });
  }
}

void Measurement::time_repetitions(Outcome& outcome) {
  SampleLog log(gpu_ != nullptr ? &Nvml::of_current_gpu() : nullptr);
  const auto repetition = [&] {
    const auto times = run_once();
    const double ms = times.front().second;
    log.add(times, workload_->figures(ms / case_.count("reuse")), gate_ && gate_->has_timed_out());
    return ms;
  };
  if (const auto count = case_.optional_integer("repetitions")) {
    repeat(static_cast<int>(*count), [&](int number) {
      if (number == *count - 1) poison();
      return repetition();
    });
    log.move_to(outcome);
    return;
  }
  outcome.details["stopped_by"] = repeat_until_sure(case_.real("budget"), repetition);
  log.move_to(outcome);
  // Which repetition was the last is known only after it, too late to poison its buffers.
  poison();
  run_once();
}

void Measurement::poison() {
  workspace_.poison();
  workload_->set_up(stream_of(gpu_));
}

bool Measurement::is_paced_by_cpu() const {
  return moves_chunks_ || case_.uses_cpu() || workload_->is_paced_by_cpu();
}

void Measurement::restore_starting_state() {
  workload_->reset(stream_of(gpu_));
  const bool cold = case_.word("cache") == "cold" && runs_ == Runs::timed;
  if (cold && case_.uses_cpu()) cache_.flush_cpu(workspace_.threads());
  if (gpu_ == nullptr) return;
  for (const Allocation* buffer : buffers_) buffer->restore(gpu_->stream);
  for (const auto& [role, input] : inputs_) input.feed->reset();
  transfers_.moving.clear();
  transfers_.waiting.clear();
  if (cold) cache_.flush_gpu(*gpu_);
  // The clock starts when the GPU reaches its first event. The CPU must not get a head start on its work.
  if (is_paced_by_cpu()) gpu_->stream.synchronize();
}

std::vector<std::pair<std::string, double>> Measurement::run_once() {
  const u64 runs = case_.count("reuse");
  restore_starting_state();
  if (gate_) gate_->close();
  timeline_.start();
  for (u64 run = 0; run < runs; ++run) {
    // The CPU may not start over while the GPU still reads what it wrote.
    if (run > 0 && gpu_ != nullptr && case_.uses_cpu()) gpu_->stream.synchronize();
    workload_->run(run_);
  }
  timeline_.stop();
  if (gate_) gate_->open();
  auto times = timeline_.times();
  if (moves_chunks_) {
    const double computing = std::max(0.0, times.front().second - transfers_.waiting.ms());
    times.insert(times.end(), {{"transfer", transfers_.moving.ms()}, {"compute", computing}});
  }
  return times;
}

void Measurement::warm_up() {
  const auto end = std::chrono::steady_clock::now() + kWarmUp;
  double ms = 0;
  do {
    ms = run_once().front().second;
  } while (std::chrono::steady_clock::now() < end);
  try_gate(ms);
}

// The runs before this one have loaded every kernel; loading one behind a closed gate would wait for it.
void Measurement::try_gate(double ungated_ms) {
  if (is_paced_by_cpu() || ungated_ms > kLongestGatedMs || launches_may_block()) return;
  gate_.emplace(*gpu_);
  // A run that waits for the GPU, or overfills its queue, times out every time. A busy CPU seldom does twice.
  for (int attempt = 0; attempt < 2; ++attempt) {
    run_once();
    if (!gate_->has_timed_out()) return;
  }
  gate_.reset();
}

Details Measurement::details() const {
  Details details = describe_memory(buffers_);
  details.insert(workspace_.details().begin(), workspace_.details().end());
  details["timing"] = gpu_ == nullptr ? "cpu_clock" : gate_ ? "gated_events" : "events";
  details.insert(run_.details.begin(), run_.details.end());
  if (gpu_ != nullptr)
    details["peak_device_bytes"] = std::to_string(workspace_.needs().device + workspace_.needs().unified);
  for (const auto& [role, input] : inputs_) {
    if (input.columns.empty() || input.shape.landing_rows() == 0 || case_.integer("reuse") == 1) continue;
    details["copies_of_" + role] = input.shape.stays ? "1" : std::to_string(case_.integer("reuse"));
  }
  return details;
}

void Measurement::check_side_effects() {
  if (!watch_) return;
  if (const auto role = watch_->changed_input()) {
    throw CaseFailure(Status::wrong_result, fmt::format("it has changed the input `{}`", *role));
  }
  if (const auto where = workspace_.broken_guard()) {
    throw CaseFailure(Status::wrong_result, "it has written " + *where);
  }
}

Answers Measurement::verify(std::string_view when) {
  return stating(when, [&] {
    check_side_effects();
    return compare_with_reference();
  });
}

Answers Measurement::compare_with_reference() const {
  const Result result = workload_->observe();
  for (const auto& [name, expected] : reference_.result.answers) {
    const auto found = result.answers.find(name);
    const std::string returned = found != result.answers.end() ? found->second : "missing";
    if (returned != expected) {
      throw CaseFailure(Status::wrong_result,
                        fmt::format("{} is {}, but the reference gives {}", name, returned, expected));
    }
  }
  if (result.output != reference_.result.output) {
    throw CaseFailure(Status::wrong_result, "the output's rows differ from the reference's");
  }
  return result.answers;
}

}  // namespace opsweep
