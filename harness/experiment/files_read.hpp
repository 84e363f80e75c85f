#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"

namespace opsweep {

/// Finds a file from its path as an experiment has it.
struct Locator {
  std::filesystem::path folder;  ///< Where relative paths start.
  /// The files that are read from somewhere else.
  std::map<std::string, std::filesystem::path> moved{};

  std::filesystem::path operator()(const std::string& written) const {
    return moved.contains(written) ? moved.at(written) : folder / written;
  }
};

struct FileRead {
  std::string label;           ///< The path as it was written.
  std::filesystem::path path;  ///< Absolute. For an imported table, its folder.
  std::string content_hash;    ///< A module's covers the local headers that it includes. A Source has none.
  enum class Kind : std::uint8_t { data, module, include_folder } kind = Kind::data;
  std::vector<std::filesystem::path> include_folders{};  ///< A module's.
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
