#include "harness/measure/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cuda/counters.hpp"
#include "harness/measure/accounting/memory_details.hpp"
#include "harness/measure/accounting/traffic.hpp"
#include "harness/measure/packed/decoding_feed.hpp"
#include "harness/measure/path_probes.hpp"
#include "harness/measure/repetitions.hpp"
#include "harness/measure/sample_log.hpp"

namespace opsweep {
namespace {

// Each chunk takes four events to time.
constexpr u64 kMaxChunks = 1 << 18;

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

Measurement::Measurement(const Case& c, const Inputs& inputs, const Reference& reference,
                         const Resources& resources, ColumnStore& columns, CacheFlush& cache, Gpu* gpu,
                         Runs runs)
    : case_(c),
      reference_(reference),
      resources_(resources),
      gpu_(gpu),
      runs_(runs),
      relations_(inputs),
      workspace_(c, inputs, resources, gpu),
      workload_(c.variant().make({c, inputs, reference.profile.output_rows, workspace_})),
      timeline_(stream_of(gpu)),
      run_(stream_of(gpu), timeline_, inputs_) {
  for (const Relation& input : inputs) place(input, columns);
  for (const Allocation& memory : workspace_.allocations()) buffers_.push_back(&memory);
  for (const auto& [name, memories] : workspace_.fetchable_spills()) {
    const FeedShape& shape = workspace_.input(name);
    inputs_[name] = {shape, {}, make_feed(shape, memories, memories.front()->spec(), transfers_)};
    moves_chunks_ = true;
  }
  loop_.emplace(gpu, cache, timeline_, timed_work());
}

void Measurement::place(const Relation& input, ColumnStore& columns) {
  const FeedShape& shape = workspace_.input(input.name);
  if (shape.is_chunked() && shape.rows > kMaxChunks * shape.transfer_rows) {
    throw Unsupported(
        fmt::format("{} would be more than {} chunks; raise chunk_bytes", input.name, kMaxChunks));
  }
  moves_chunks_ |= shape.is_moved();
  Run::PlacedInput& placed = inputs_[input.name] = {.shape = shape};
  for (const Column& column : input.columns) {
    buffers_.push_back(&columns.place(column, resources_.memory_for(case_, input.name, column), gpu_));
    if (shape.is_read_by_cpu && column.packing != nullptr)
      placed.unpacked.try_emplace(placed.columns.size(), resources_.memory_for(case_, placements::cpu),
                                  column.bytes());
    placed.columns.push_back(buffers_.back());
  }
  if (gpu_ == nullptr) return;
  placed.feed =
      make_feed(shape, placed.columns, resources_.memory_for(case_, placements::pinned_copy), transfers_);
  if (!shape.is_decoded()) return;
  if (!decoding_) decoding_.emplace();
  placed.feed = make_decoding_feed(std::move(placed.feed), shape, *gpu_, *decoding_);
}

void Measurement::unpack_for_cpu() {
  for (const auto& [role, input] : inputs_) {
    for (const auto& [index, values] : input.unpacked) {
      run_.phase("decode");
      const auto [value_bytes, packing] = input.shape.columns[index].layout;
      packing->unpack(input.columns[index]->data(), values.data(), static_cast<int>(value_bytes),
                      workspace_.threads());
    }
  }
}

TimingLoop::Work Measurement::timed_work() {
  const auto reset = [this] {
    workload_->reset(stream_of(gpu_));
    if (gpu_ == nullptr) return;
    for (const Allocation* buffer : buffers_) buffer->restore(gpu_->stream);
    for (const auto& [role, input] : inputs_) input.feed->reset();
    transfers_.clear();
    if (decoding_) decoding_->clear();
  };
  const auto run = [this, runs = case_.count("reuse")] {
    unpack_for_cpu();
    for (u64 i = 0; i < runs; ++i) {
      // The CPU may not start over while the GPU still reads what it wrote.
      if (i > 0 && gpu_ != nullptr && case_.uses_cpu()) gpu_->stream.synchronize();
      workload_->run(run_);
    }
  };
  return {.reset = reset,
          .run = run,
          .cold_cache = case_.word("cache") == "cold" && runs_ == Runs::timed,
          .cpu_threads = case_.uses_cpu() ? workspace_.threads() : 0,
          .is_paced_by_cpu = moves_chunks_ || case_.uses_cpu() || workload_->is_paced_by_cpu()};
}

void Measurement::take(Outcome& outcome, const std::function<Ceilings()>& probe) {
  if (case_.has("module")) {
    loop_->restore_starting_state();
    watch_.emplace(*gpu_, run_, relations_);
  }
  rehearse();
  poison();
  const std::size_t allocated = workspace_.allocations().size();
  const auto first_times = run_once();
  // A module's host code takes its memory in its first run.
  for (std::size_t i = allocated; i < workspace_.allocations().size(); ++i)
    buffers_.push_back(&workspace_.allocations()[i]);

  Outcome measured;
  Result last;
  Ceilings before;
  Ceilings after;
  if (runs_ == Runs::once) {
    last = verify("in its one run");
    for (const auto& [phase, ms] : first_times) measured.phases.push_back({phase, {ms}});
  } else {
    verify("before timing");
    before = probe();
    loop_->warm_up();
    // The other two checks start from poison, but most timed runs start from leftovers.
    if (watch_) verify("in a run on what the one before had left");
    time_repetitions(measured);
    after = probe();
    last = verify("after timing");
  }
  for (const auto& [name, count] : workload_->counts()) measured.counters[name] = std::to_string(count);
  if (runs_ == Runs::timed && case_.has("counters")) read_counters(measured);
  measured.answers = last.answers;
  if (last.answer_table) measured.answer_table = last.answer_table();
  measured.details.merge(details());

  count_work(measured);
  set_against_probes(measured, before, after);
  outcome = std::move(measured);
}

void Measurement::read_counters(Outcome& outcome) {
  const auto prepare = [this] {
    loop_->restore_starting_state();
    gpu_->stream.synchronize();
  };
  for (const char* name : kHardwareCounters) outcome.counters[name] = "";
  try {
    const CountedTraffic counted = count_traffic(prepare, [this] { loop_->run_from_here(); });
    const auto [dram, link, hits] = kHardwareCounters;
    outcome.counters[dram] = fmt::format("{:.0f}", counted.dram_bytes);
    outcome.counters[link] = fmt::format("{:.0f}", counted.link_bytes);
    outcome.counters[hits] = fmt::format("{:.3f}", counted.l2_hit_rate);
  } catch (const Unsupported& refusal) {
    outcome.message = fmt::format("no counters: {}", refusal.what());
  }
}

void Measurement::count_work(Outcome& outcome) const {
  const Work work = work_of(case_, relations_, resources_, workspace_.output_bytes(), outcome.answers,
                            reference_.needed_bytes, workload_->skips_values());
  outcome.input_rows = work.rows * case_.count("reuse");
  outcome.input_bytes = work.bytes * case_.count("reuse");
  outcome.traffic = traffic_of(case_, work, workspace_.gpu(), buffers_);
  for (const Relation& input : relations_) {
    for (std::size_t i = 0; i < input.columns.size(); ++i) {
      const Allocation* memory = inputs_.at(input.name).columns[i];
      outcome.column_bytes[input.name_of(input.columns[i])] = memory->bytes();
      outcome.stored_bytes = outcome.stored_bytes.value_or(0) + memory->bytes();
      outcome.gpu_input_bytes =
          outcome.gpu_input_bytes.value_or(0) + memory->spec().bytes_on_gpu(memory->bytes());
    }
  }
}

void Measurement::rehearse() {
  for (std::size_t i = 0; i < workload_->rehearsals(); ++i) {
    poison();
    loop_->restore_starting_state();
    stating("in the kernel that `expect` names", [&] {
      workload_->rehearse(run_, i);
      check_side_effects();
    });
  }
}

void Measurement::time_repetitions(Outcome& outcome) {
  SampleLog log(gpu_ != nullptr ? &Nvml::of_current_gpu() : nullptr, case_.uses_cpu());
  const auto repetition = [&] {
    const auto times = run_once();
    const double ms = times.front().second;
    Figures figures = workload_->figures(ms / case_.count("reuse"));
    if (decoding_) figures["decode_ms"] = decoding_->ms();
    log.add(times, figures, loop_->has_gate_timed_out());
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

PhaseMs Measurement::run_once() {
  PhaseMs times = loop_->run_once();
  if (moves_chunks_) {
    const double computing = std::max(0.0, times.front().second - transfers_.waiting.ms());
    times.insert(times.end(), {{"transfer", transfers_.moving.ms()}, {"compute", computing}});
  }
  return times;
}

Details Measurement::details() const {
  Details details = describe_memory(buffers_);
  details.insert(workspace_.details().begin(), workspace_.details().end());
  details["timing"] = gpu_ == nullptr ? "cpu_clock" : loop_->is_gated() ? "gated_events" : "events";
  for (const auto& [name, value] : run_.details) details[name] = value;
  if (gpu_ != nullptr)
    details["peak_device_bytes"] = std::to_string(workspace_.needs().device + workspace_.needs().unified);
  for (const auto& [role, input] : inputs_) {
    if (input.columns.empty() || input.shape.rows == 0 ||
        std::ranges::none_of(input.shape.columns, &FeedShape::Column::lands) || case_.integer("reuse") == 1)
      continue;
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

Result Measurement::verify(std::string_view when) {
  return stating(when, [&] {
    check_side_effects();
    Result result = workload_->observe();
    check_result(result, reference_.result, reference_.ties);
    return result;
  });
}

}  // namespace opsweep
