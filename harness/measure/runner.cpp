#include "harness/measure/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "harness/measure/measurement.hpp"
#include "harness/measure/memory_check.hpp"
#include "harness/memory/host_pages.hpp"

namespace opsweep {
namespace {

/// Everything that decides a reference.
struct Question {
  const Operator* implementation = nullptr;
  std::vector<Column::Identity> columns;
  std::vector<std::string> settings;

  bool operator==(const Question&) const = default;
};

Question question_of(const Case& c, const std::vector<Input>& inputs) {
  Question question{.implementation = c.description().implementation};
  for (const Input& input : inputs) {
    for (const Column& column : input.table) question.columns.push_back(column.identity());
  }
  const std::vector<std::string> names = question.implementation->reference_settings();
  for (const Case::Setting& setting : c.settings()) {
    if (std::ranges::count(names, setting.parameter->name) != 0) {
      question.settings.push_back(setting.parameter->name + "=" + to_text(setting.value));
    }
  }
  return question;
}

void check_placements(const Case& c, const Device& device) {
  for (const auto& [role, placement] : c.placements()) {
    if (placement.memory == MemoryKind::unified && !device.faults_in_unified_memory) {
      throw Unsupported(
          fmt::format("{} needs a GPU and driver that migrate pages on demand", placement.name));
    }
  }
}

}  // namespace

struct Runner::State {
  Gpu* gpu_for(const Case& c) {
    if (c.runs_on_cpu()) return nullptr;
    if (!gpu) gpu.emplace(modules);
    check_placements(c, gpu->device);
    return &*gpu;
  }

  /// Frees kept data as needed, or throws OutOfMemory.
  void make_room(const Case& c, const std::vector<Input>& inputs, MemoryNeeds needs) {
    if (c.word("cache") == "cold") {
      needs.host += c.runs_on_cpu() ? cache.host_bytes_to_come() : 0;
      needs.device += c.runs_on_cpu() ? 0 : cache.gpu_bytes_to_come(gpu->device.limits);
    }
    std::optional<std::string> lack;
    for (const auto keep : {ColumnStore::Keep::other_placements_too, ColumnStore::Keep::only_as_placed}) {
      const MemoryNeeds held = columns.keep_for(c, inputs, keep);
      // Kept unified columns get no credit on the GPU, as their pages may be on the host.
      lack = shortage(needs, {.device = c.runs_on_cpu() ? 0 : Device::free_bytes() + held.device,
                              .host = available_host_bytes() + held.host + held.pinned + held.unified});
      if (!lack) return;
    }
    throw OutOfMemory(*lack);
  }

  const Reference& reference_for(const Case& c, const std::vector<Input>& inputs, const GpuLimits& limits) {
    Question asked = question_of(c, inputs);
    if (asked == question) return reference;
    // Refuse what clearly cannot fit before spending minutes on its reference.
    MemoryNeeds least = Workspace(c, inputs, limits).needs();
    least.host = std::max(least.host, needs_of_reference(c, inputs));
    make_room(c, inputs, least);
    reference = asked.implementation->reference(c);
    question = std::move(asked);
    return reference;
  }

  void run(const Case& c, const std::function<void()>& on_data_ready, Outcome& outcome) {
    const std::vector<Input> inputs = c.description().implementation->inputs(c);
    for (const Input& input : inputs) {
      outcome.input_rows += input.table.front().rows();
      for (const Column& column : input.table) outcome.input_bytes += column.bytes();
    }
    Gpu* used = gpu_for(c);
    const GpuLimits limits = used != nullptr ? used->device.limits : GpuLimits{};
    const Reference& expected = reference_for(c, inputs, limits);
    try {
      make_room(c, inputs, needs_while_timed(c, inputs, expected.catalogue, limits));
    } catch (const OutOfMemory& error) {
      if (expected.catalogue.output_rows == 0) throw;
      throw OutOfMemory(
          fmt::format("{}; the output needs {} rows", error.what(), expected.catalogue.output_rows));
    }
    Measurement measurement(c, inputs, expected, columns, cache, used);
    if (on_data_ready) on_data_ready();
    measurement.take(outcome);
  }

  std::filesystem::path modules;
  std::optional<Gpu> gpu;
  CacheFlush cache;
  ColumnStore columns;
  Question question;
  Reference reference;
};

Runner::Runner(std::filesystem::path modules) : state_(std::make_unique<State>()) {
  state_->modules = std::move(modules);
}

Runner::~Runner() = default;

Outcome Runner::run(const Case& c, const std::function<void()>& on_data_ready) {
  Outcome outcome;
  const auto fail = [&](Status status, const std::exception& error) {
    outcome.status = status;
    outcome.message = error.what();
  };
  try {
    state_->run(c, on_data_ready, outcome);
  } catch (const CaseFailure& error) {
    fail(error.status(), error);
    // A variant that is wrong may have changed its input too.
    state_->columns.clear();
  } catch (const Unsupported& error) {
    fail(Status::unsupported, error);
  } catch (const OutOfMemory& error) {
    fail(Status::out_of_memory, error);
  } catch (const std::bad_alloc& error) {
    fail(Status::out_of_memory, error);
  } catch (const std::exception& error) {
    fail(Status::fault, error);
  }
  return outcome;
}

}  // namespace opsweep
