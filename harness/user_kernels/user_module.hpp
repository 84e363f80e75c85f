// What a user's variant of an operator and `operator: kernel` share.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/cuda/loaded_module.hpp"
#include "harness/experiment/kernel_values.hpp"
#include "harness/module/read_module.hpp"

namespace opsweep {

using Defines = std::map<std::string, std::string>;

/// `module` and `defines.NAME`.
std::vector<Parameter> module_parameters();

/// Throws SettingError if the case has none.
const ModuleFile& module_of(const Case& c);
Defines defines_of(const Case& c);

/// Compiles a `.cu` file for the first of these that it compiles for: this machine's GPUs, and then the
/// latest generations. So a file for one GPU can be checked on another, or on none. Throws as `read_module`
/// does.
ModuleImage read_for_any_gpu(const std::filesystem::path& file, CompileOptions options);

/// A module with its defines. It is compiled once for all cases.
struct UserModule {
  const ModuleFile& file;
  Defines defines;
  /// Whether a case may write its symbols, so that those of mere constants must be left out.
  bool has_bound_symbols = false;

  /// For checking a case without a GPU. Null if this machine has no compiler. Throws InputError.
  [[nodiscard]] const ModuleImage* planned_image() const;
  /// Throws Unsupported if it does not compile for this GPU.
  [[nodiscard]] const ModuleImage& image_for(const Device& device) const;
  /// With fresh symbols. Throws Unsupported if it does not suit the driver or the GPU.
  [[nodiscard]] LoadedModule load(const Device& device) const;
};

/// Of the modules planned so far: the compiler's warnings, and why this machine will not run them.
std::vector<std::string> module_warnings();

/// Whether the source, or a header of it, has that name in it. A compiled file has none.
bool names_define(const ModuleFile& module, const std::string& name);

/// Warns of each define that the case's module does not name, unless it `serves_otherwise`.
void warn_of_unused_defines(Case& c, const std::function<bool(const std::string&)>& serves_otherwise = {});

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
