#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "harness/cuda/device.hpp"
#include "harness/cuda/kernel.hpp"

struct CUmod_st;

namespace opsweep {

/// A PTX file, compiled by the driver for the GPU at hand.
class Module {
 public:
  /// A failure's message holds the driver's log.
  Module(const std::filesystem::path& file, const Device& device);

  /// The entry may use all the shared memory that the device allows a block.
  [[nodiscard]] Function function(const std::string& entry) const;

 private:
  struct Unload {
    void operator()(CUmod_st* module) const;
  };
  std::filesystem::path file_;
  int shared_bytes_per_block_;
  std::unique_ptr<CUmod_st, Unload> module_;
};

/// Of the `compute_NN` folders in `modules`, the newest that the GPU can run; without any, `modules` itself.
std::filesystem::path module_folder_for(const std::filesystem::path& modules, int compute_capability);

/// The modules of one folder, each loaded at its first use.
class ModuleFolder {
 public:
  ModuleFolder(const std::filesystem::path& modules, Device device);

  template <class Arguments>
  Kernel<Arguments> kernel(const std::string& module, const std::string& entry) {
    return Kernel<Arguments>(load(module).function(entry));
  }

  [[nodiscard]] std::filesystem::path file_of(const std::string& module) const {
    return folder_ / (module + ".ptx");
  }

 private:
  const Module& load(const std::string& name);

  Device device_;
  std::filesystem::path folder_;
  std::map<std::string, Module> loaded_;
};

}  // namespace opsweep
