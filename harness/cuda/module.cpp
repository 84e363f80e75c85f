#include "harness/cuda/module.hpp"

#include <fmt/core.h>

#include <charconv>

#include "harness/cuda/error.hpp"
#include "harness/module/read_module.hpp"

namespace opsweep {

LoadedModule load_if_supported(ModuleImage image, const Device& device) {
  try {
    check_driver(image, driver_version());
    check_target(image, device.limits.compute_capability);
  } catch (const InputError& error) {
    throw Unsupported(error.what());
  }
  return {std::move(image), device};
}

std::filesystem::path module_folder_for(const std::filesystem::path& modules, int compute_capability) {
  constexpr std::string_view kPrefix = "compute_";
  std::map<int, std::filesystem::path> targets;
  for (const auto& entry : std::filesystem::directory_iterator(modules)) {
    const std::string name = entry.path().filename();
    int target = 0;
    if (name.starts_with(kPrefix)) std::from_chars(&name[kPrefix.size()], name.data() + name.size(), target);
    if (target != 0) targets[target] = entry.path();
  }
  if (targets.empty()) return modules;
  const auto too_new = targets.upper_bound(compute_capability);
  if (too_new == targets.begin()) {
    throw Unsupported(fmt::format("the GPU is compute_{}, but the oldest modules are for compute_{}",
                                  compute_capability, too_new->first));
  }
  return std::prev(too_new)->second;
}

ModuleFolder::ModuleFolder(const std::filesystem::path& modules, Device device)
    : device_(std::move(device)), folder_(module_folder_for(modules, device_.limits.compute_capability)) {}

const LoadedModule& ModuleFolder::load(const std::string& name) {
  if (const auto known = loaded_.find(name); known != loaded_.end()) return known->second;
  return loaded_.emplace(name, load_if_supported(read_module(folder_ / (name + ".ptx")), device_))
      .first->second;
}

}  // namespace opsweep
