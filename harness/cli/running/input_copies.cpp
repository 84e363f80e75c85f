#include "harness/cli/running/input_copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/cli/python.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/content_hash.hpp"
#include "harness/module/read_module.hpp"
#include "harness/results/journal_set.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;
using Kind = FileRead::Kind;

Paths files_of(const FileRead& input) {
  if (input.kind == Kind::module) return files_of_module(input.path, input.include_folders);
  if (!input.schema.empty()) return {input.path, input.schema};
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

/// After a symbolic link, `..` leads elsewhere than it reads. So a file is read through its path as it
/// stands, and only its place in the copy, which has no links, follows from the text.
fs::path place_below(const fs::path& folder, const fs::path& file) {
  return file.lexically_normal().lexically_relative(folder);
}

/// The deepest folder that holds them all.
fs::path common_folder(const fs::path& first, const Paths& files) {
  fs::path folder = first.lexically_normal().parent_path();
  const auto is_outside = [&](const fs::path& file) { return *place_below(folder, file).begin() == ".."; };
  while (std::ranges::any_of(files, is_outside)) folder = folder.parent_path();
  return folder;
}

std::string hash_of_files(Paths files) {
  std::ranges::sort(files);
  std::vector<std::string> parts;
  for (const fs::path& file : files) parts.insert(parts.end(), {file.filename(), read_file(file)});
  return hash_of_parts(parts);
}

struct InputCopy {
  const FileRead* input;
  fs::path root;  ///< Named by content, so that an edited file replaces nothing.
  fs::path path;
  bool is_new = false;
};

/// The inputs keep their places beside each other.
std::vector<InputCopy> copy_together(const std::vector<const FileRead*>& inputs, const Paths& files,
                                     const std::string& hash, const fs::path& folder) {
  Paths all = files;
  for (const FileRead* input : inputs) all.push_back(input->path);
  const fs::path source = common_folder(inputs.front()->path, all);
  const fs::path root = fs::path(folder_names::inputs) / hash.substr(0, 16);
  bool is_new = false;
  for (const fs::path& file : files) {
    const fs::path target = folder / root / place_below(source, file);
    if (fs::exists(target)) continue;
    fs::create_directories(target.parent_path());
    create_file(target, read_file(file));
    is_new = true;
  }
  std::vector<InputCopy> copies;
  for (const FileRead* input : inputs) {
    copies.push_back({input, root, root / place_below(source, input->path), is_new});
    if (input->kind == Kind::include_folder) fs::create_directories(folder / copies.back().path);
  }
  return copies;
}

/// Of modules and their include folders, from which only the headers that are included are copied.
std::vector<InputCopy> copy_code(const std::vector<const FileRead*>& inputs, const fs::path& folder) {
  Paths files;
  std::set<std::string> hashes;
  for (const FileRead* input : inputs) {
    if (input->kind != Kind::module) continue;
    std::ranges::copy(files_of(*input), std::back_inserter(files));
    hashes.insert(input->content_hash);
  }
  return copy_together(inputs, files,
                       hashes.size() == 1 ? *hashes.begin() : hash_of_parts({hashes.begin(), hashes.end()}),
                       folder);
}

/// A module is told by its hash, which spares compiling it again.
bool are_true_copies(const std::vector<InputCopy>& copies, const fs::path& folder) {
  const auto copy_of = [&](const fs::path& original) {
    return folder /
           std::ranges::find(copies, original, [](const InputCopy& copy) { return copy.input->path; })->path;
  };
  const auto is_true = [&](const InputCopy& copy) {
    if (copy.input->kind != Kind::module) return true;
    Paths folders = copy.input->include_folders;
    std::ranges::transform(folders, folders.begin(), copy_of);
    return hash_of_module(folder / copy.path, folders) == copy.input->content_hash;
  };
  try {
    return std::ranges::all_of(copies, is_true);
  } catch (const InputError&) {
    return false;
  }
}

bool give_the_same_cases(const std::vector<InputCopy>& copies, const Experiment& experiment,
                         const fs::path& folder) {
  if (std::ranges::none_of(copies, &InputCopy::is_new)) return true;
  Locator locator = experiment.locator;
  for (const InputCopy& copy : copies) locator.moved[copy.input->label] = folder / copy.path;
  try {
    return hash_of_cases(read_resolved(experiment.resolved_json, locator, operator_descriptions(),
                                       plan_of_sql)) == hash_of_cases(experiment);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Copies copy_inputs(const Experiment& experiment, const fs::path& folder) {
  Copies kept;
  const auto keep_if = [&](bool is_true, const InputCopy& copy) {
    if (is_true) {
      kept[copy.input->label] = copy.path;
      return;
    }
    if (copy.is_new) fs::remove_all(folder / copy.root);
    tell(fmt::format(
        "warning: no copy of {} is kept, since it would not give the same cases; was a file edited?",
        copy.input->label));
  };
  const auto keep_code = [&](const std::vector<const FileRead*>& inputs) {
    const std::vector<InputCopy> copies = copy_code(inputs, folder);
    const bool are_true = are_true_copies(copies, folder);
    for (const InputCopy& copy : copies) keep_if(are_true, copy);
  };
  std::vector<const FileRead*> with_folders;
  std::set<std::string> seen;
  for (const FileRead& input : experiment.files) {
    if (input.kind != Kind::include_folder && input.include_folders.empty()) continue;
    with_folders.push_back(&input);
    seen.insert(input.label);
  }
  if (!with_folders.empty()) keep_code(with_folders);

  std::vector<InputCopy> of_data;
  for (const FileRead& input : experiment.files) {
    if (!seen.insert(input.label).second) continue;
    if (input.kind == Kind::module) {
      keep_code({&input});
    } else if (const Paths files = files_of(input); is_small(files)) {
      of_data.push_back(copy_together({&input}, files, hash_of_files(files), folder).front());
    }
  }
  const bool is_data_true = give_the_same_cases(of_data, experiment, folder);
  for (const InputCopy& copy : of_data) keep_if(is_data_true, copy);
  return kept;
}

std::string hash_of_cases(const Experiment& experiment) {
  std::string ids;
  for (const Case& c : experiment.cases) ids += c.id();
  return hash_of_bytes(ids);
}

}  // namespace opsweep
