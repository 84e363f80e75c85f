// What a user's variant of an operator and `operator: kernel` share.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/cuda/loaded_module.hpp"
#include "harness/experiment/kernel_values.hpp"

namespace opsweep {

using Defines = std::map<std::string, std::string>;

/// `module` and `defines.NAME`.
std::vector<Parameter> module_parameters();

/// Throws SettingError if the case has none.
const ModuleFile& module_of(const Case& c);
Defines defines_of(const Case& c);

/// For checking a case without a GPU. It is compiled once for all cases, for an H100. Null if this machine
/// cannot compile it. Throws InputError.
const ModuleImage* planned_image(const ModuleFile& module, const Defines& defines);

/// Of the modules planned so far: the compiler's warnings, and why this machine will not run them.
std::vector<std::string> module_warnings();

/// With fresh symbols. Throws Unsupported if it does not suit the driver or the GPU.
LoadedModule load_module(const ModuleFile& module, const Defines& defines, const Device& device);

/// The threads of a block whose size is `auto`. A launch bound decides, since kernels such as CUB's are
/// compiled for one size.
u32 default_block(const EntryInfo& entry);

/// How many such blocks a multiprocessor runs at once. Throws Unsupported if it cannot run one.
u32 blocks_at_once(const Entry& entry, u32 block, u32 shared_bytes);

/// Calls `check`, and lays its InputError on the setting `key`.
template <class Check>
decltype(auto) blaming(const std::string& key, const Check& check) {
  try {
    return check();
  } catch (const SettingError&) {
    throw;
  } catch (const InputError& error) {
    throw SettingError(key, error.what());
  }
}

}  // namespace opsweep
