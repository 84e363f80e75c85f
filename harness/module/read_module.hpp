#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/module/module_image.hpp"

namespace opsweep {

/// How a `.cu` file is compiled.
struct CompileOptions {
  std::map<std::string, std::string> defines;
  /// Searched after the file's own folder, and before the toolkit's.
  std::vector<std::filesystem::path> include_folders;
  int compute_capability = 90;
  /// `a` opens the features of that GPU alone, as in sm_90a, and `f` those of its family.
  std::string target_suffix{};
  /// Whether `constexpr` variables may stay among the symbols, which spares a second compilation.
  bool lists_constants = false;
};

/// The folder that holds `ptx/`. Every source can include from it, after its own folders.
std::filesystem::path device_library_folder();

/// Reads a `.ptx` or `.cubin` file, or compiles a `.cu` file, which is cached on disk. Needs no
/// GPU. Throws InputError for anything wrong with the file, such as a compile error or defines for a file
/// that is already compiled, and Unsupported if NVRTC is needed and missing.
ModuleImage read_module(const std::filesystem::path& file, const CompileOptions& options = {});

/// The same for device code in memory. Messages call it `name`, and its includes are relative to that.
ModuleImage compile_source(const std::string& source, const std::filesystem::path& name,
                           const CompileOptions& options = {});

/// The `content_hash` that reading the file would give, without compiling it.
std::string hash_of_module(const std::filesystem::path& file,
                           const std::vector<std::filesystem::path>& include_folders = {});

/// The file, and then the headers that its hash covers, by the paths through which they are included.
std::vector<std::filesystem::path> files_of_module(
    const std::filesystem::path& file, const std::vector<std::filesystem::path>& include_folders = {});

/// Whether a `.cu` file, or any header that it may include, has that name in it.
bool names_macro(const std::filesystem::path& file, const std::vector<std::filesystem::path>& include_folders,
                 const std::string& macro);

}  // namespace opsweep
