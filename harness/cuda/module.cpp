#include "harness/cuda/module.hpp"

#include <fmt/core.h>

#include <charconv>
#include <fstream>
#include <sstream>

#include "harness/cuda/driver.hpp"
#include "harness/cuda/error.hpp"
#include "harness/cuda/module_loading.hpp"

namespace opsweep {

Module::Module(const std::filesystem::path& file, const Device& device)
    : file_(file), shared_bytes_per_block_(static_cast<int>(device.limits.shared_bytes_per_block)) {
  std::ostringstream ptx;
  if (!(ptx << std::ifstream(file).rdbuf())) {
    throw CudaError(fmt::format("cannot load {}: the file is missing or empty", file.string()));
  }
  module_.reset(load_code(ptx.str(), file));
}

void Module::Unload::operator()(CUmod_st* module) const { OPSWEEP_DRIVER(cuModuleUnload)(module); }

Function Module::function(const std::string& entry) const {
  return {find_function(module_.get(), entry, file_, shared_bytes_per_block_), entry};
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

const Module& ModuleFolder::load(const std::string& name) {
  return loaded_.try_emplace(name, file_of(name), device_).first->second;
}

}  // namespace opsweep
