#include "harness/cli/running/rerun_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/content_hash.hpp"
#include "harness/core/installation.hpp"
#include "harness/module/read_module.hpp"
#include "harness/yaml/yaml_text.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr std::string_view kHeading = "# Written by opsweep, and again by each run into this folder.\n";
constexpr std::uintmax_t kMaxCopiedMebibytes = 4;

Paths files_of(const FileRead& input) {
  if (input.is_module) return files_of_module(input.path);
  if (!input.schema.empty()) return {input.path, input.schema.lexically_normal()};
  if (!fs::is_directory(input.path)) return {input.path};
  Paths files;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(input.path, fs::directory_options::follow_directory_symlink)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

bool is_small(const Paths& files) {
  std::uintmax_t bytes = 0;
  for (const fs::path& file : files) bytes += fs::file_size(file);
  return bytes <= kMaxCopiedMebibytes << 20;
}

/// The deepest folder that holds them all.
fs::path common_folder(fs::path folder, const Paths& files) {
  const auto is_outside = [&](const fs::path& file) {
    return *file.lexically_relative(folder).begin() == "..";
  };
  while (std::ranges::any_of(files, is_outside)) folder = folder.parent_path();
  return folder;
}

std::string hash_of_files(Paths files) {
  std::ranges::sort(files);
  std::vector<std::string> parts;
  for (const fs::path& file : files) parts.insert(parts.end(), {file.filename(), read_file(file)});
  return hash_of_parts(parts);
}

/// Returns the copy's path from `folder`. It is named by content, so an edited module replaces nothing.
fs::path copy_input(const FileRead& input, const Paths& files, const fs::path& folder) {
  const fs::path source = common_folder(input.path.parent_path(), files);
  const bool is_hashed = !input.content_hash.empty() && input.schema.empty();
  const std::string hash = is_hashed ? input.content_hash : hash_of_files(files);
  const fs::path copy = fs::path(folder_names::inputs) / hash.substr(0, 16);
  for (const fs::path& file : files) {
    const fs::path target = folder / copy / file.lexically_relative(source);
    if (fs::exists(target)) continue;
    fs::create_directories(target.parent_path());
    create_file(target, read_file(file));
  }
  return copy / input.path.lexically_relative(source);
}

}  // namespace

void save_rerun_files(const Request& request) {
  const fs::path file = request.folder / folder_names::experiment;
  const std::string before = fs::exists(file) ? read_file(file) : std::string(kHeading);
  if (!before.starts_with(kHeading)) return;

  bool has_large_data = false;
  const std::string json = request.experiment.json_with_paths([&](FileRead input) {
    input.path = input.path.lexically_normal();
    const Paths files = files_of(input);
    if (input.is_module || is_small(files)) return copy_input(input, files, request.folder).string();
    has_large_data = true;
    return fs::relative(input.path, request.folder).string();
  });
  std::string text(kHeading);
  if (has_large_data) {
    text += fmt::format("# Data of more than {} MiB is not copied; manifest.json has its hashes.\n",
                        kMaxCopiedMebibytes);
  }
  if (request.modules != installed_path("lib/opsweep/ptx")) text += "# It was run with --modules.\n";
  text += yaml_text(json);
  if (text != before) replace_file(file, text);
}

}  // namespace opsweep
