#include "harness/user_kernels/user_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>
#include <tuple>

#include "harness/cuda/error.hpp"
#include "harness/cuda/module.hpp"
#include "harness/cuda/nvml.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep {
namespace {

constexpr int kAnyGpu = 0;

struct Reading {
  std::optional<ModuleImage> image;
  std::string why_not;
};

/// By content, path, defines, `has_bound_symbols` and compute capability.
std::map<std::tuple<std::string, std::string, Defines, bool, int>, Reading> readings;
std::mutex readings_mutex;  // `plan` counts memory on all threads.

/// The code is for one GPU anyway, so it may use all that GPU's features.
void aim_at(CompileOptions& options, int compute_capability) {
  options.compute_capability = compute_capability;
  options.target_suffix = compute_capability >= 90 ? "a" : "";
}

Reading read_unchanged(const UserModule& module, int compute_capability) {
  const ModuleFile& file = module.file;
  CompileOptions options{.defines = module.defines,
                         .include_folders = file.include_folders,
                         .lists_constants = !module.has_bound_symbols};
  aim_at(options, compute_capability);
  try {
    ModuleImage image = compute_capability == kAnyGpu ? read_for_any_gpu(file.file, options)
                                                      : read_module(file.file, options);
    if (image.content_hash == file.content_hash) return {std::move(image)};
  } catch (const Unsupported& reason) {
    return {.why_not = fmt::format("cannot compile {}: {}", file.label, reason.what())};
  } catch (const InputError& error) {
    std::string defines;
    for (const auto& [name, value] : options.defines) defines += fmt::format(" -D{}={}", name, value);
    const std::string cause =
        defines.empty() ? error.what() : fmt::format("with{}, {}", defines, error.what());
    if (compute_capability == kAnyGpu) throw InputError(cause);
    return {.why_not = cause};
  }
  throw InputError(fmt::format("{} has changed since the experiment was read; run it again", file.label));
}

const Reading& reading_of(const UserModule& module, int compute_capability) {
  const std::tuple key{module.file.content_hash, module.file.file.native(), module.defines,
                       module.has_bound_symbols, compute_capability};
  const std::scoped_lock lock(readings_mutex);
  if (const auto known = readings.find(key); known != readings.end()) return known->second;
  return readings[key] = read_unchanged(module, compute_capability);
}

}  // namespace

ModuleImage read_for_any_gpu(const std::filesystem::path& file, CompileOptions options) {
  static const std::vector<int> gpus = [] {
    std::vector<int> all = Nvml::compute_capabilities();
    all.insert(all.end(), {GpuLimits().compute_capability, 100, 120});
    return all;
  }();
  std::set<int> tried;
  std::string first_error;
  for (const int gpu : gpus) {
    if (!tried.insert(gpu).second) continue;
    aim_at(options, gpu);
    try {
      ModuleImage image = read_module(file, options);
      if (first_error.empty()) return image;
      image.compiler_log =
          fmt::format("warning: {} compiles for {}, but not for sm_{}; it is unsupported on such a GPU",
                      image.name, image.target_name(), gpus.front());
      return image;
    } catch (const InputError& error) {
      if (first_error.empty()) first_error = error.what();
    }
  }
  throw InputError(first_error);
}

std::vector<Parameter> module_parameters() {
  return {{.name = "module", .kind = ValueKind::module, .help = "Your own kernels", .effect = Effect::method},
          {.name = "defines.NAME",
           .kind = ValueKind::text,
           .help = "A macro for a .cu module",
           .min = static_cast<long double>(std::numeric_limits<i64>::min()),
           .effect = Effect::tuning}};
}

const ModuleFile& module_of(const Case& c) {
  if (const auto* module = setting_of<ModuleFile>(c, "module")) return *module;
  throw SettingError("module",
                     fmt::format("it is missing; give a .cu, .ptx or .cubin file, or start one with "
                                 "`opsweep new {} DIR`",
                                 c.description().name));
}

Defines defines_of(const Case& c) {
  Defines defines;
  for (const auto& [name, value] : settings_of_family(c, "defines")) defines[name] = to_text(*value);
  return defines;
}

const ModuleImage* UserModule::planned_image() const {
  const Reading& reading = reading_of(*this, kAnyGpu);
  return reading.image ? &*reading.image : nullptr;
}

const ModuleImage& UserModule::image_for(const Device& device) const {
  const Reading& reading = reading_of(*this, device.limits.compute_capability);
  if (!reading.image) throw Unsupported(reading.why_not);
  return *reading.image;
}

LoadedModule UserModule::load(const Device& device) const {
  return load_if_supported(image_for(device), device);
}

std::vector<std::string> module_warnings() {
  std::set<std::string> warnings;
  for (const auto& [key, reading] : readings) {
    warnings.insert(reading.image ? reading.image->compiler_log : reading.why_not);
    try {
      if (reading.image) check_driver(*reading.image, driver_version());
    } catch (const InputError& error) {
      warnings.insert(error.what());
    }
  }
  warnings.erase("");
  return {warnings.begin(), warnings.end()};
}

bool names_define(const ModuleFile& module, const std::string& name) {
  static std::map<std::pair<std::string, std::string>, bool> known;
  const std::scoped_lock lock(readings_mutex);
  const auto [answer, is_new] = known.try_emplace({module.content_hash, name});
  try {
    if (is_new) answer->second = module.is_source() && names_macro(module.file, module.include_folders, name);
  } catch (const Unsupported&) {
    answer->second = true;  // Without a toolkit, its headers cannot be asked.
  }
  return answer->second;
}

void warn_of_unused_defines(Case& c, const std::function<bool(const std::string&)>& serves_otherwise) {
  for (const auto& [name, value] : defines_of(c)) {
    if (names_define(module_of(c), name) || (serves_otherwise && serves_otherwise(name))) continue;
    c.warn(fmt::format("{} never names {}, so that define changes nothing", module_of(c).label, name));
  }
}

u32 default_block(const EntryInfo& entry) {
  if (entry.required_block != 0) return entry.required_block;
  return entry.max_block != 0 ? entry.max_block : 256;
}

u32 blocks_at_once(const Entry& entry, u32 block, u32 shared_bytes) {
  if (const u32 blocks = entry.resident_blocks(block, shared_bytes); blocks != 0) return blocks;
  throw Unsupported(
      fmt::format("the GPU lacks the registers or the shared memory for a block of {} with {} threads and "
                  "shared_bytes {}",
                  entry.info().name, block, shared_bytes));
}

}  // namespace opsweep
