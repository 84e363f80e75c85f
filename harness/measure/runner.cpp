#include "harness/measure/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "harness/measure/measurement.hpp"
#include "harness/measure/memory_check.hpp"
#include "harness/memory/host_room.hpp"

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

}  // namespace

struct Runner::State {
  Gpu* gpu_for(const Case& c) {
    if (c.runs_on_cpu()) return nullptr;
    if (!gpu) gpu.emplace(modules);
    check_placements(c, gpu->device);
    return &*gpu;
  }

  /// The memory that the case could have, if the columns that it does not use were freed.
  Site site_for(const Case& c, const std::vector<Input>& inputs, const Gpu* used) {
    // For modules and the driver's own needs.
    constexpr u64 kDriverBytes = 256 << 20;
    Site site{.numa = numa_policy_for(c, used != nullptr ? &used->device : nullptr)};
    if (used == nullptr) return site;
    site.gpu = used->device.limits;
    columns.keep_for(c, inputs, site, ColumnStore::Keep::other_placements_too);
    const u64 usable = Device::free_bytes() + columns.bytes().device;
    site.device_budget = usable - std::min(usable, kDriverBytes + cache.gpu_bytes_to_come(site.gpu));
    return site.limited_by(c);
  }

  /// Frees kept data as needed, or throws OutOfMemory.
  void make_room(const Case& c, const std::vector<Input>& inputs, const Site& site, MemoryNeeds needs) {
    check_device_memory_limit(c, needs);
    if (c.word("cache") == "cold") {
      needs.host += c.uses_cpu() ? cache.host_bytes_to_come() : 0;
      needs.device += c.runs_on_cpu() ? 0 : cache.gpu_bytes_to_come(site.gpu);
    }
    std::optional<std::string> lack;
    for (const auto keep : {ColumnStore::Keep::other_placements_too, ColumnStore::Keep::only_as_placed}) {
      const MemoryNeeds held = columns.keep_for(c, inputs, site, keep);
      // Kept unified columns get no credit on the GPU, as their pages may be on the host.
      lack = shortage(needs, {.device = c.runs_on_cpu() ? 0 : Device::free_bytes() + held.device,
                              .host = available_host_bytes() + held.host + held.pinned + held.unified});
      if (!lack) return;
    }
    throw OutOfMemory(*lack);
  }

  const Reference& reference_for(const Case& c, const std::vector<Input>& inputs, const Site& site) {
    Question asked = question_of(c, inputs);
    if (asked == question) return reference;
    // Refuse what clearly cannot fit before spending minutes on its reference.
    MemoryNeeds least = Workspace(c, inputs, site).needs();
    least.host = std::max(least.host, needs_of_reference(c, inputs));
    make_room(c, inputs, site, least);
    reference = asked.implementation->reference(c);
    question = std::move(asked);
    return reference;
  }

  void run(const Case& c, const std::function<void()>& on_data_ready, Runs runs, Outcome& outcome) {
    const std::vector<Input> inputs = c.description().implementation->inputs(c);
    Gpu* used = gpu_for(c);
    const Site site = site_for(c, inputs, used);
    const Reference& expected = reference_for(c, inputs, site);
    const NearNode near(site.numa);
    try {
      make_room(c, inputs, site, needs_while_timed(c, inputs, expected.catalogue, site));
    } catch (const OutOfMemory& error) {
      if (expected.catalogue.output_rows == 0) throw;
      throw OutOfMemory(
          fmt::format("{}; the output needs {} rows", error.what(), expected.catalogue.output_rows));
    }
    Measurement measurement(c, inputs, expected, site, columns, cache, used, runs);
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

Outcome Runner::run(const Case& c, const std::function<void()>& on_data_ready, Runs runs) {
  Outcome outcome;
  const auto fail = [&](Status status, const std::exception& error) {
    outcome.status = status;
    outcome.message = error.what();
  };
  try {
    state_->run(c, on_data_ready, runs, outcome);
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
