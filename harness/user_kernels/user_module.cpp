#include "harness/user_kernels/user_module.hpp"

#include <fmt/format.h>

#include <mutex>
#include <optional>
#include <set>
#include <tuple>

#include "harness/cuda/error.hpp"
#include "harness/cuda/module.hpp"
#include "harness/experiment/user_names.hpp"
#include "harness/module/read_module.hpp"

namespace opsweep {
namespace {

struct Reading {
  std::optional<ModuleImage> image;
  std::string why_not;
};

/// By content, path, defines and compute capability.
std::map<std::tuple<std::string, std::string, Defines, int>, Reading> readings;
std::mutex readings_mutex;  // `plan` counts memory on all threads.

Reading read_unchanged(const ModuleFile& module, const CompileOptions& options) {
  try {
    ModuleImage image = read_module(module.file, options);
    if (image.content_hash == module.content_hash) return {std::move(image)};
  } catch (const Unsupported& reason) {
    return {.why_not = fmt::format("cannot compile {}: {}", module.label, reason.what())};
  } catch (const InputError& error) {
    if (options.defines.empty()) throw;
    std::string defines;
    for (const auto& [name, value] : options.defines) defines += fmt::format(" -D{}={}", name, value);
    throw InputError(fmt::format("with{}, {}", defines, error.what()));
  }
  throw InputError(fmt::format("{} has changed since the experiment was read; run it again", module.label));
}

const Reading& reading_of(const ModuleFile& module, const Defines& defines, int compute_capability) {
  const std::tuple key{module.content_hash, module.file.native(), defines, compute_capability};
  const std::scoped_lock lock(readings_mutex);
  if (const auto known = readings.find(key); known != readings.end()) return known->second;
  return readings[key] =
             read_unchanged(module, {.defines = defines, .compute_capability = compute_capability});
}

}  // namespace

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

const ModuleImage* planned_image(const ModuleFile& module, const Defines& defines) {
  const Reading& reading = reading_of(module, defines, GpuLimits().compute_capability);
  return reading.image ? &*reading.image : nullptr;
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

LoadedModule load_module(const ModuleFile& module, const Defines& defines, const Device& device) {
  const Reading& reading = reading_of(module, defines, device.limits.compute_capability);
  if (!reading.image) throw Unsupported(reading.why_not);
  return load_if_supported(*reading.image, device);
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
