#include "harness/sweep/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "harness/core/cache_path.hpp"
#include "harness/core/file.hpp"
#include "harness/memory/host_system.hpp"
#include "harness/results/row.hpp"
#include "harness/results/statistics.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

constexpr Path paths[]{
    {"GPU memory, read", &Ceilings::device_read, "bandwidth", "auto", "access", "read", placements::device},
    {"GPU memory, write", &Ceilings::device_write, "bandwidth", "auto", "access", "write",
     placements::device},
    {"link, to the GPU", &Ceilings::to_gpu, "copy", "auto", "direction", "to_device",
     placements::pinned_copy},
    {"link, from the GPU", &Ceilings::from_gpu, "copy", "auto", "direction", "from_device",
     placements::pinned_copy},
    {"host memory, read", &Ceilings::host_read, "bandwidth", "cpu", "access", "read", placements::cpu},
    {"host memory, write", &Ceilings::host_write, "bandwidth", "cpu", "access", "write", placements::cpu},
};

/// Enough for the start and the end of a run not to count, nor the writes that are still in a cache.
std::int64_t bytes_for(const Path& path, const Machine& machine) {
  if (path.placement == placements::cpu)
    return static_cast<std::int64_t>(std::max<std::uint64_t>(
        256 << 20, std::min(8 * HostSystem::here().cache_bytes(), HostSystem::here().available_bytes() / 4)));
  if (path.placement != placements::device || !machine.gpu) return 256 << 20;
  return std::min<std::int64_t>(std::int64_t{4} << 30, machine.gpu->memory_bytes / 8);
}

/// Empty if the user has no cache folder.
fs::path file_for(const Machine& machine) {
  const std::string identity =
      json_text(std::tuple(machine.host, machine.cpu, HostSystem::here().cache_bytes(), machine.gpu,
                           machine.driver, machine.link));
  return cache_path(fmt::format("ceilings-{:016x}.json", std::hash<std::string>{}(identity)));
}

/// A file that is missing or damaged gives nothing, and is replaced.
std::optional<Ceilings> read_ceilings(const fs::path& file) {
  try {
    const Json json = Json::parse(read_file(file));
    if (!json.is_object() || json.size() != std::size(paths)) return std::nullopt;
    return json.get<Ceilings>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::span<const Path> calibrated_paths() { return paths; }

Case built_in_case(std::string_view operator_name, std::string_view variant) {
  return {**std::ranges::find(operator_descriptions(), operator_name, &Description::name), variant};
}

void Calibration::look_up(const Machine& machine) {
  if (std::exchange(is_looked_up_, true)) return;
  machine_ = machine;
  file_ = file_for(machine);
  const std::optional<Ceilings> kept = read_ceilings(file_);
  is_known_ = is_kept_ = kept.has_value();
  machine_.ceilings_gb_per_s = kept.value_or(Ceilings{});
}

bool Calibration::is_beaten_by(const Outcome& outcome) const {
  const std::optional<Timing> timing = timing_of(outcome);
  if (!timing || raises_left_ == 0 || !can_measure()) return false;
  const Ceilings& known = machine_.ceilings_gb_per_s;
  // The probe of host memory is short enough for the cache to help it, so only the link's count.
  for (const auto path : {&Ceilings::to_gpu, &Ceilings::from_gpu}) {
    if (known.*path && outcome.probed.*path > kMaxPlausibleShare * (known.*path).value_or(0)) return true;
  }
  return !outcome.traffic.may_be_less &&
         floor_ms(outcome.traffic, known) > kMaxPlausibleShare * timing->ms.median;
}

void Calibration::raise(Supervisor& supervisor) {
  --raises_left_;
  measure_above(Ceilings(machine_.ceilings_gb_per_s), supervisor);
}

void Calibration::measure_above(const Ceilings& known, Supervisor& supervisor) {
  bool is_sound = true;
  is_kept_ = false;
  for (const Path& path : paths) {
    Case c = built_in_case(path.operator_name, path.variant);
    c.set(path.setting, path.choice)
        .set("bytes", bytes_for(path, machine_))
        .set("repetitions", std::int64_t{5});
    const Outcome outcome = supervisor.run(c.place("input", path.placement).resolve());
    const std::optional<Timing> timing = timing_of(outcome);
    // A ceiling is the best that was seen.
    std::optional<double>& ceiling = machine_.ceilings_gb_per_s.*path.gb_per_s;
    ceiling.reset();
    if (timing) ceiling = std::round(static_cast<double>(outcome.input_bytes) / timing->ms.min / 1e4) / 100;
    ceiling = std::max(ceiling, known.*path.gb_per_s);
    is_sound &= !is_failure(outcome.status) &&
                std::ranges::none_of(outcome.conditions,
                                     [](const Conditions& seen) { return seen.other_processes > 0U; });
  }
  is_known_ = true;
  if (is_sound && keeps_ && !file_.empty()) keep();
}

void Calibration::keep() {
  try {
    fs::create_directories(file_.parent_path());
    replace_file(file_, json_text(machine_.ceilings_gb_per_s, 2) + '\n');
    is_kept_ = true;
  } catch (const std::system_error&) {
    is_kept_ = false;  // The next run measures again.
  }
}

}  // namespace opsweep
