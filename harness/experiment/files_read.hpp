#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"

namespace opsweep {

struct FileRead {
  std::string label;           ///< The path as it was written.
  std::filesystem::path path;  ///< Absolute. For an imported table, its folder.
  std::string content_hash;    ///< A module's covers the local headers that it includes.
  bool is_module = false;
};

struct ModuleFile;

FileRead file_read(const ColumnSource& column);
FileRead file_read(const TableSource& table);
FileRead file_read(const ModuleFile& module);

/// The user's files that decide the case. One may come more than once.
std::vector<FileRead> files_read(const Case& c);

}  // namespace opsweep
