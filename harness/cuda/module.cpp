#include "harness/cuda/module.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <fstream>
#include <sstream>

#include "harness/cuda/driver.hpp"
#include "harness/cuda/error.hpp"

namespace opsweep {

Module::Module(const std::filesystem::path& file, const Device& device)
    : file_(file), shared_bytes_per_block_(static_cast<int>(device.limits.shared_bytes_per_block)) {
  std::ostringstream ptx;
  if (!(ptx << std::ifstream(file).rdbuf())) {
    throw CudaError(fmt::format("cannot load {}: the file is missing or empty", file.string()));
  }
  std::array<char, 4096> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in place of a pointer.
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUmodule module = nullptr;
  const CUresult status = OPSWEEP_DRIVER(cuModuleLoadDataEx)(&module, ptx.str().c_str(), options.size(),
                                                             options.data(), values.data());
  try {
    check(status, "load " + file.string());
  } catch (const CudaError& error) {
    const auto message = fmt::format("{}; the driver's log: {}", error.what(), log.data());
    if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) throw Unsupported(message);
    throw CudaError(message);
  }
  module_.reset(module);
}

void Module::Unload::operator()(CUmod_st* module) const { OPSWEEP_DRIVER(cuModuleUnload)(module); }

Function Module::function(const std::string& entry) const {
  CUfunction handle = nullptr;
  check(OPSWEEP_DRIVER(cuModuleGetFunction)(&handle, module_.get(), entry.c_str()),
        fmt::format("find the entry {} in {}", entry, file_.string()));
  int static_bytes = 0;
  check(OPSWEEP_DRIVER(cuFuncGetAttribute)(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, handle),
        "read the shared memory of " + entry);
  check(OPSWEEP_DRIVER(cuFuncSetAttribute)(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           shared_bytes_per_block_ - static_bytes),
        "raise the shared memory limit of " + entry);
  return {handle, entry};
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
