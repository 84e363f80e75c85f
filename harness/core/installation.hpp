#pragma once

#include <filesystem>

namespace opsweep {

/// The commit that this executable was built from, with `-dirty` if tracked files had been edited.
const char* build_commit();

const std::filesystem::path& executable_path();

/// `relative` under the folder that holds `bin/`: the build tree, or an installed one wherever it is now.
std::filesystem::path installed_path(const std::filesystem::path& relative);

}  // namespace opsweep
