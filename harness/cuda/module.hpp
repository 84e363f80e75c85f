#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "harness/cuda/device.hpp"
#include "harness/cuda/kernel.hpp"

namespace opsweep {

/// As LoadedModule's constructor, but a module that is too new for the driver or the GPU is Unsupported.
LoadedModule load_if_supported(ModuleImage image, const Device& device);

/// Of the `compute_NN` folders in `modules`, the newest that the GPU can run; without any, `modules` itself.
std::filesystem::path module_folder_for(const std::filesystem::path& modules, int compute_capability);

/// The modules of one folder, each loaded at its first use.
class ModuleFolder {
 public:
  ModuleFolder(const std::filesystem::path& modules, Device device);

  template <class Arguments>
  Kernel<Arguments> kernel(const std::string& module, const std::string& entry) {
    return Kernel<Arguments>(load(module).entry(entry));
  }

  const LoadedModule& load(const std::string& name);

 private:
  Device device_;
  std::filesystem::path folder_;
  std::map<std::string, LoadedModule> loaded_;
};

}  // namespace opsweep
