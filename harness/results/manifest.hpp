#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace opsweep {

using Hashes = std::map<std::string, std::string>;

/// What a folder's rows were measured with.
struct Manifest {
  static constexpr int format_version = 1;

  std::string commit;
  std::string executable;  ///< Its hash: a commit does not tell apart builds of an edited tree.
  std::string experiment_json = "null";
  Hashes modules;
  Hashes data;
  std::string machine_json = "{}";
  /// The users' own. Unlike the rest they may change, since their content is part of a case's id.
  Hashes own_modules{};
  /// The ids of the latest experiment, in order. Empty in a folder from before they were kept.
  std::vector<std::string> cases{};

  /// Throws InputError if the file is not a manifest of this format.
  static Manifest read(const std::filesystem::path& file);
  [[nodiscard]] std::string text() const;

  /// Empty on a machine with no GPU.
  [[nodiscard]] std::optional<std::string> gpu_model() const;

  /// Why rows measured with `next` may not join these rows, in words that follow "measured with".
  [[nodiscard]] std::optional<std::string> conflict_with(const Manifest& next) const;
  /// The part of that which can be told before the machine is known.
  [[nodiscard]] std::optional<std::string> conflict_in_files(const Manifest& next) const;
};

std::string hash_of_file(const std::filesystem::path& file);

/// Of every .ptx file under `folder`, by its path from there.
Hashes hashes_of_modules(const std::filesystem::path& folder);

using WriteTimes = std::vector<std::filesystem::file_time_type>;
/// Of the same files. Unlike their hashes, these are cheap enough to take after every case.
WriteTimes write_times_of_modules(const std::filesystem::path& folder);

}  // namespace opsweep
