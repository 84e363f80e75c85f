#pragma once

#include <filesystem>

#include "harness/cuda/device.hpp"
#include "harness/cuda/module.hpp"
#include "harness/cuda/stream.hpp"

namespace opsweep {

/// What GPU cases share from one to the next.
struct Gpu {
  explicit Gpu(const std::filesystem::path& module_folder) : modules(module_folder, device) {}

  Device device = Device::open();
  ModuleFolder modules;
  Stream stream;
};

}  // namespace opsweep
