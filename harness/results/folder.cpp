#include "harness/results/folder.hpp"

#include <fmt/format.h>

#include <unordered_set>
#include <vector>

#include "harness/data/input_error.hpp"
#include "harness/results/csv.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* journal_name = "journal.jsonl";
constexpr const char* manifest_name = "manifest.json";

[[noreturn]] void refuse(const fs::path& folder, const std::string& cause) {
  throw InputError(fmt::format("{} {}; choose another folder with -o", folder.string(), cause));
}

/// Whether a run that died before it wrote its manifest could have left this file.
bool is_from_false_start(const fs::path& file) {
  return file.filename() == partial_path(manifest_name) ||
         (file.filename() == journal_name && fs::is_empty(file));
}

/// Makes sure that writing to the folder destroys nothing, and returns the path of its journal.
fs::path claim(const fs::path& folder) {
  if (fs::exists(folder) && !fs::is_directory(folder)) refuse(folder, "is not a folder");
  fs::create_directories(folder);
  if (!fs::exists(folder / manifest_name) || !fs::exists(folder / journal_name)) {
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (is_from_false_start(file)) continue;
      refuse(folder, fmt::format("holds {} but no run to resume", file.filename().string()));
    }
  }
  return folder / journal_name;
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& path) : path_(path), journal_(claim(path)) {
  if (fs::exists(path_ / manifest_name)) manifest_ = Manifest::read(path_ / manifest_name);
}

void ResultsFolder::admit(Manifest manifest) {
  if (manifest_ && !journal_.rows().empty()) {
    if (const auto conflict = manifest_->conflict_with(manifest)) {
      refuse(path_, "holds rows measured with " + *conflict);
    }
    manifest.data.insert(manifest_->data.begin(), manifest_->data.end());
    manifest.machine_json = manifest_->machine_json;
  }
  replace_file(path_ / manifest_name, manifest.text());
  manifest_ = std::move(manifest);
}

void ResultsFolder::write_tables(std::span<const std::string> order) const {
  std::vector<const Row*> rows;
  std::unordered_set<const Row*> taken;
  const auto take = [&](const Row* row) {
    if (row != nullptr && taken.insert(row).second) rows.push_back(row);
  };
  for (const std::string& id : order) take(journal_.find(id));
  for (const Row& row : journal_.rows()) take(&row);

  replace_file(path_ / "samples.csv", samples_csv(rows));
  replace_file(path_ / "summary.csv", summary_csv(rows));
}

}  // namespace opsweep
