#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/yaml/field.hpp"

namespace opsweep::reader {

/// The first line of an experiment that a run has saved. Its aliases are written out, so it may be larger
/// than the one that the user wrote.
inline constexpr std::string_view kSavedHeading =
    "# Written by opsweep, and again by each run into this folder.\n";

/// The one YAML document in a file, as a field with no key. Throws InputError.
Field read_document(const std::filesystem::path& file);

/// The two halves of that. Messages call the text `source`, and give its lines if it is a file's.
std::string read_document_text(const std::filesystem::path& file);
Field parse_document(const std::string& text, const std::string& source, bool is_file);

/// The same for a value from the command line. Messages name `source` in place of a file and line.
Field parse_value(const std::string& key, const std::string& text, const std::string& source);

}  // namespace opsweep::reader
