#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "harness/relation/column_type.hpp"

namespace opsweep {

/// What the `columns.json` of an imported folder says of its columns.
struct ImportedSchema {
  static constexpr const char* kFileName = "columns.json";

  struct Entry {
    LogicalType type;
    u64 rows = 0;
    std::string dictionary;  ///< For text: the name of its file.
  };

  /// By the stems of their files. An entry that has no usable scale is left out.
  std::map<std::string, Entry> columns;

  /// Throws InputError if the folder has no such file, or it is not JSON.
  static ImportedSchema of_folder(const std::filesystem::path& folder);
};

}  // namespace opsweep
