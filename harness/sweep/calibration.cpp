#include "harness/sweep/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "harness/measure/runner.hpp"
#include "harness/module/cache_path.hpp"
#include "harness/results/file.hpp"
#include "harness/results/row.hpp"
#include "harness/results/statistics.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

constexpr Path paths[]{
    {"device_read", "GPU memory, read", &Ceilings::device_read, "bandwidth", "auto", "access", "read",
     placements::device},
    {"device_write", "GPU memory, write", &Ceilings::device_write, "bandwidth", "auto", "access", "write",
     placements::device},
    {"to_gpu", "link, to the GPU", &Ceilings::to_gpu, "copy", "auto", "direction", "to_device",
     placements::pinned_copy},
    {"from_gpu", "link, from the GPU", &Ceilings::from_gpu, "copy", "auto", "direction", "from_device",
     placements::pinned_copy},
    {"host_read", "host memory, read", &Ceilings::host_read, "bandwidth", "cpu", "access", "read",
     placements::cpu},
    {"host_write", "host memory, write", &Ceilings::host_write, "bandwidth", "cpu", "access", "write",
     placements::cpu},
};

/// Enough for the start and the end of a run not to count.
std::int64_t bytes_for(const Path& path, const Json& machine) {
  const Json& gpu = machine.at("gpu");
  if (path.placement != placements::device || gpu.is_null()) return 256 << 20;
  return std::min(std::int64_t{4} << 30, gpu.at("memory_bytes").get<std::int64_t>() / 8);
}

/// Empty if the user has no cache folder.
fs::path file_for(const Json& machine) {
  std::string identity;
  for (const char* key : {"host", "cpu", "gpu", "driver", "link"}) identity += json_text(machine.at(key));
  return cache_path(fmt::format("ceilings-{:016x}.json", std::hash<std::string>{}(identity)));
}

Json json_of(const Ceilings& ceilings) {
  Json json;
  for (const Path& path : paths)
    json[path.name] = ceilings.*path.gb_per_s > 0 ? Json(ceilings.*path.gb_per_s) : Json();
  return json;
}

/// A file that is missing or damaged gives nothing, and is replaced.
std::optional<Ceilings> read_ceilings(const fs::path& file) {
  try {
    const Json json = Json::parse(read_file(file));
    Ceilings ceilings;
    for (const Path& path : paths) {
      if (!json.at(path.name).is_null()) json.at(path.name).get_to(ceilings.*path.gb_per_s);
    }
    return ceilings;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::span<const Path> calibrated_paths() { return paths; }

Case built_in_case(std::string_view operator_name, std::string variant) {
  return {**std::ranges::find(operator_descriptions(), operator_name, &Description::name),
          std::move(variant)};
}

void Calibration::look_up(const std::string& machine_json) {
  if (!machine_json_.empty()) return;
  machine_json_ = machine_json;
  file_ = file_for(Json::parse(machine_json));
  const std::optional<Ceilings> kept = read_ceilings(file_);
  is_known_ = is_kept_ = kept.has_value();
  ceilings_ = kept.value_or(Ceilings{});
}

bool Calibration::can_measure() const {
  return !Json::parse(machine_json_).at("launches_may_block").get<bool>();
}

void Calibration::measure(Supervisor& supervisor) {
  const Json machine = Json::parse(machine_json_);
  is_sound_ = true;
  is_kept_ = false;
  for (const Path& path : paths) {
    Case c = built_in_case(path.operator_name, path.variant);
    c.set(path.setting, path.choice)
        .set("bytes", bytes_for(path, machine))
        .set("repetitions", std::int64_t{5});
    const Outcome outcome = supervisor.run(c.place("input", path.placement).resolve());
    const std::optional<Timing> timing = timing_of(outcome);
    // A ceiling is the best that was seen.
    const double gb_per_s = timing ? static_cast<double>(outcome.input_bytes) / timing->ms.min / 1e6 : 0;
    ceilings_.*path.gb_per_s = std::round(gb_per_s * 100) / 100;
    is_sound_ &= !is_failure(outcome.status) &&
                 std::ranges::none_of(outcome.conditions,
                                      [](const Conditions& seen) { return seen.other_processes > 0U; });
  }
  is_known_ = true;
}

void Calibration::keep() {
  if (!is_sound_ || file_.empty()) return;
  try {
    fs::create_directories(file_.parent_path());
    replace_file(file_, json_text(json_of(ceilings_), 2) + '\n');
    is_kept_ = true;
  } catch (const std::system_error&) {
    is_kept_ = false;  // The next run measures again.
  }
}

std::string Calibration::machine_json() const {
  Json machine = Json::parse(machine_json_);
  machine["ceilings_gb_per_s"] = json_of(ceilings_);
  return json_text(machine);
}

}  // namespace opsweep
