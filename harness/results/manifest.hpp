#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/machine.hpp"

namespace opsweep {

using Hashes = std::map<std::string, std::string>;
/// By case id.
using Labels = std::map<std::string, std::string>;

/// What a folder's rows were measured with.
struct Manifest {
  static constexpr int format_version = 1;

  std::string commit;
  std::string executable;  ///< Its hash: a commit does not tell apart builds of an edited tree.
  std::string experiment_json = "null";
  Hashes modules;
  Hashes data;
  Machine machine;
  /// The users' own. Unlike the rest they may change, since their content is part of a case's id.
  Hashes user_modules{};
  /// The ids of the latest experiment, in order. Empty in a folder from before they were kept.
  std::vector<std::string> cases{};
  /// They are kept out of the journal, so that a case can be renamed after it was measured.
  Labels labels{};

  /// The variants, roles and knobs of each operator, and the buffers of each benchmark that names its own.
  Json operators = Json::object();
  Json buffers = Json::object();

  /// Throws InputError if the file is not a manifest of this format.
  static Manifest read(const std::filesystem::path& file);
  [[nodiscard]] std::string text() const;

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
