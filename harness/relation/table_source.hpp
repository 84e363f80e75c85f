#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/relation/column_source.hpp"

namespace opsweep {

/// Some columns of a folder that `opsweep import` wrote.
struct TableSource {
  std::vector<ColumnSource> columns;  ///< Equally long, in the order they were asked for.

  std::string label;  ///< How results show it: the path as written.
  std::string content_hash;

  /// Throws InputError.
  static TableSource from_folder(const std::filesystem::path& folder, const std::vector<std::string>& names);
};

}  // namespace opsweep
