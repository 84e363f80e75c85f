#pragma once

#include <filesystem>
#include <string>

#include "harness/cli/commands/commands.hpp"

namespace opsweep {

/// Turns this process into `python -m opsweep COMMAND ARGUMENTS…`.
[[noreturn]] void hand_over_to_python(const std::string& command, const Arguments& arguments);

/// Draws a folder's report and prints its path, or else says why it could not.
void try_to_draw_report(const std::filesystem::path& folder);

}  // namespace opsweep
