#pragma once

#include <filesystem>

#include "harness/cli/commands/commands.hpp"

namespace opsweep {

/// Runs configs/check.yaml into `folder`, and says what failed and where `auto` is not the best.
ExitStatus run_self_check(const std::filesystem::path& folder);

}  // namespace opsweep
