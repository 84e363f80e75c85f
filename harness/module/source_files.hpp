#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opsweep {

/// Throws InputError unless it is a readable file of a module's size.
std::string read_module_file(const std::filesystem::path& file);

/// Without a byte order mark or carriage returns. Throws InputError if it is empty or not text.
std::string plain_text(std::string bytes, const std::string& name);

/// The headers that a source may include, directly or not, whatever its macros are.
struct IncludedHeaders {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> texts;
  bool is_complete = true;  ///< Not if a macro names one.

  bool operator==(const IncludedHeaders&) const = default;
};

/// Looks beside each including file, and in `folders`. What is in neither place is left out.
IncludedHeaders included_headers(const std::string& source, const std::filesystem::path& file,
                                 const std::vector<std::filesystem::path>& folders);

}  // namespace opsweep
