#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "harness/experiment/experiment.hpp"

namespace opsweep {

inline constexpr std::uintmax_t kMaxCopiedMebibytes = 4;

/// Where the copy of each file is, by the file's path as it was written.
using Copies = std::map<std::string, std::string>;

/// Copies the experiment's modules, queries and small data into `folder`/inputs, and returns their paths from
/// `folder`. A copy that does not give the same cases is not kept, and the user is told.
Copies copy_inputs(const Experiment& experiment, const std::filesystem::path& folder);

/// A hash of the ids, in their order.
std::string hash_of_cases(const Experiment& experiment);

}  // namespace opsweep
