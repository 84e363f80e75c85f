#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"

namespace opsweep {

struct FileRead {
  std::string label;           ///< The path as it was written.
  std::filesystem::path path;  ///< Absolute. For an imported table, its folder.
  std::string content_hash;    ///< A module's covers the local headers that it includes. A Source has none.
  bool is_module = false;
  /// The columns.json that says what the values of a column stand for, if they are more than integers.
  std::filesystem::path schema{};
};

struct ModuleFile;

FileRead file_read(const ColumnSource& column);
FileRead file_read(const TableSource& table);
FileRead file_read(const ModuleFile& module);

/// The user's files that decide the case. One may come more than once.
std::vector<FileRead> files_read(const Case& c);

}  // namespace opsweep
