#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "harness/experiment/files_read.hpp"

namespace opsweep {

/// A plan, or a folder of tables. The reader only finds it; its operator reads it, and then gives it a hash.
struct Source : Compound {
  std::filesystem::path path;  ///< Absolute. It is empty for a shipped plan, which its label names.
  std::string plan;            ///< As YAML.
  std::vector<FileRead> data;  ///< The files in a folder that the case reads.
};

/// Turns a .sql file into the YAML of a plan. It throws InputError.
using SqlReader = std::function<std::string(const std::filesystem::path&)>;

// These take a path as it was written. They throw InputError.

Source find_tables(const std::string& written, const Locator& locate);
/// `written` may also be one of the `shipped` names.
Source find_plan(const std::string& written, const Locator& locate, const std::vector<std::string>& shipped,
                 const SqlReader& read_sql);

}  // namespace opsweep
