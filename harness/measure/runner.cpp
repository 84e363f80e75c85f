#include "harness/measure/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "harness/cuda/tools.hpp"
#include "harness/measure/accounting/memory_check.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/measure/path_probes.hpp"
#include "harness/memory/host_system.hpp"

namespace opsweep {

/// Everything that decides a reference.
struct Question {
  const Operator* implementation = nullptr;
  std::vector<Column::Identity> columns;
  std::vector<std::string> settings;

  bool operator==(const Question&) const = default;
};

static Question question_of(const Case& c, const Inputs& inputs) {
  Question question{.implementation = c.description().implementation};
  for (const Relation& input : inputs) {
    for (const Column& column : input.columns) question.columns.push_back(column.identity());
  }
  const std::vector<std::string> names = question.implementation->reference_settings();
  for (const Case::Setting& setting : c.settings()) {
    if (std::ranges::count(names, setting.parameter->name) != 0) {
      question.settings.push_back(setting.parameter->name + "=" + identity(setting.value));
    }
  }
  return question;
}

/// A microbenchmark that fills its input itself would ignore them.
static void check_encodings(const Case& c, const Inputs& inputs) {
  for (const auto& [role, column, encoding] : c.encodings()) {
    if (encoding == Encoding::packed && std::ranges::count(inputs, role->name, &Relation::name) == 0)
      throw Unsupported(
          fmt::format("{} reads no column of {} that could be packed", c.description().name, role->name));
  }
}

/// The paths whose other users can change a case's time.
static PathProbes::Paths shared_paths(const Case& c, const MemoryNeeds& needs) {
  const bool fits_cache = c.word("cache") == "warm" && needs.host + needs.pinned <= cpu_cache_bytes();
  // With less pinned memory, a variant only brings a few values to the CPU.
  constexpr u64 kMinSpillBytes = 1 << 20;
  return {.link = !c.runs_on_cpu() && (c.places_any_off_device() || needs.pinned >= kMinSpillBytes),
          .host_memory = c.uses_cpu() && !fits_cache};
}

struct Runner::State {
  Gpu* gpu_for(const Case& c) {
    if (c.runs_on_cpu()) return nullptr;
    if (!gpu) {
      gpu.emplace(modules);
      if (!launches_may_block()) probes.attach(gpu->stream, nearest_policy(gpu->device, HostSystem::here()));
    }
    check_placements(c, gpu->device);
    return &*gpu;
  }

  /// The memory that the case could have, if the columns that it does not use were freed.
  Resources resources_for(const Case& c, const Inputs& inputs, Gpu* used) {
    // For modules and the driver's own needs.
    constexpr u64 kDriverBytes = 256 << 20;
    Resources resources{
        .numa = numa_policy_for(c, used != nullptr ? &used->device : nullptr, HostSystem::here())};
    if (used == nullptr) return resources;
    resources.gpu = used->device.limits;
    resources.gpu.has_portable_modules = used->modules.load("timing").image().target < 90;
    resources.ceilings = ceilings;
    columns.keep_for(c, inputs, resources, ColumnStore::Keep::related_too);
    const u64 usable = Device::free_bytes() + columns.bytes().device;
    resources.device_budget =
        usable - std::min(usable, kDriverBytes + cache.gpu_bytes_to_come(resources.gpu));
    return resources.limited_by(c);
  }

  /// Frees kept data as needed, or throws OutOfMemory.
  void make_room(const Case& c, const Inputs& inputs, const Resources& resources, MemoryNeeds needs) {
    check_device_memory_limit(c, needs);
    if (const auto paths = shared_paths(c, needs); paths.link || paths.host_memory)
      needs.host += cache.host_bytes_to_come();
    if (c.word("cache") == "cold" && !c.runs_on_cpu()) needs.device += cache.gpu_bytes_to_come(resources.gpu);
    const u64 soon_freed = reference.checksum_output ? c.description().implementation->reference_bytes(c) : 0;
    std::optional<std::string> lack;
    for (const auto keep : {ColumnStore::Keep::related_too, ColumnStore::Keep::only_as_placed}) {
      const MemoryNeeds held = columns.keep_for(c, inputs, resources, keep);
      // Kept unified columns get no credit on the GPU, as their pages may be on the host.
      lack = shortage(needs, {.device = c.runs_on_cpu() ? 0 : Device::free_bytes() + held.device,
                              .host = resources.free_host_bytes(c, HostSystem::here()) + soon_freed +
                                      held.host + held.pinned + held.unified});
      if (!lack) return;
    }
    throw OutOfMemory(*lack);
  }

  const Reference& reference_for(const Case& c, const Inputs& inputs, const Resources& resources) {
    Question asked = question_of(c, inputs);
    if (asked == question) return reference;
    if (is_over_tables) earlier.emplace_back(std::move(question), std::move(reference));
    question = {};
    reference = {};
    is_over_tables = false;
    if (const auto known = std::ranges::find(earlier, asked, &Known::first); known != earlier.end()) {
      std::tie(question, reference) = *known;
      return reference;
    }
    // Refuse what clearly cannot fit before spending minutes on its reference.
    MemoryNeeds minimum = Workspace(c, inputs, resources).needs();
    minimum.host = std::max(minimum.host, needs_of_reference(c, inputs));
    make_room(c, inputs, resources, minimum);
    reference = asked.implementation->reference(c, inputs);
    question = std::move(asked);
    is_over_tables = !inputs.empty() && inputs.front().columns.front().table != nullptr;
    return reference;
  }

  void run(const Case& c, const std::function<void()>& on_data_ready, Runs runs, Outcome& outcome) {
    Inputs inputs = c.description().implementation->inputs(c);
    Gpu* used = gpu_for(c);
    check_encodings(c, inputs);
    columns.pack(inputs);
    const Resources resources = resources_for(c, inputs, used);
    const Reference& expected = reference_for(c, inputs, resources);
    expected.profile.attach_to(inputs);
    const NearNode near(resources.numa);
    MemoryNeeds needs;
    try {
      needs = needs_while_timed(c, inputs, expected.profile.output_rows, resources);
      make_room(c, inputs, resources, needs);
    } catch (const OutOfMemory& error) {
      if (expected.profile.output_rows == 0) throw;
      throw OutOfMemory(
          fmt::format("{}; the output needs {} rows", error.what(), expected.profile.output_rows));
    }
    if (reference.checksum_output) {
      reference.result.output = reference.checksum_output(c, inputs);
      reference.checksum_output = nullptr;
    }
    Measurement measurement(c, inputs, expected, resources, columns, cache, used, runs);
    const PathProbes::Paths paths = shared_paths(c, needs);
    if (paths.link) columns.flush_fresh_columns(cache);
    if (on_data_ready) on_data_ready();
    measurement.take(outcome, [&] { return probes.read(paths); });
  }

  std::filesystem::path modules;
  Ceilings ceilings;
  std::optional<Gpu> gpu;
  CacheFlush cache;
  PathProbes probes{cache};
  ColumnStore columns;
  Question question;
  Reference reference;
  /// A query's reference is small and slow to make, and workloads come back to it.
  bool is_over_tables = false;
  using Known = std::pair<Question, Reference>;
  std::vector<Known> earlier;
};

Runner::Runner(std::filesystem::path modules) : state_(std::make_unique<State>()) {
  state_->modules = std::move(modules);
}

Runner::~Runner() = default;

void Runner::set_ceilings(const Ceilings& ceilings) { state_->ceilings = ceilings; }

void Runner::free_columns() { state_->columns.clear(); }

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
