#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opsweep {

/// Throws InputError unless it is a readable file of a module's size.
std::string read_module_file(const std::filesystem::path& file);

/// Without a byte order mark or carriage returns. Throws InputError if it is empty or not text.
std::string plain_text(std::string bytes, const std::string& name);

/// How often `word` stands in code as a whole name.
std::size_t count_word(const std::string& code, const std::string& word);

/// The headers that a source may include, directly or not, whatever its macros are.
struct IncludedHeaders {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> texts;
  std::vector<std::string> not_found;  ///< As they are written.
  bool is_complete = true;             ///< Not if a macro names one.

  bool operator==(const IncludedHeaders&) const = default;
};

/// Looks beside each including file, and in `folders`.
IncludedHeaders included_headers(const std::string& source, const std::filesystem::path& file,
                                 const std::vector<std::filesystem::path>& folders);

}  // namespace opsweep
