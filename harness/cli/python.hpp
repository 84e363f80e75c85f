#pragma once

#include <filesystem>
#include <string>

#include "harness/cli/commands/commands.hpp"

namespace opsweep {

/// Turns this process into `python -m opsweep COMMAND ARGUMENTS…`.
[[noreturn]] void hand_over_to_python(const std::string& command, const Arguments& arguments);

/// The YAML of the plan for a .sql file, with its steps still in no order. Throws InputError for a query that
/// it refuses.
std::string plan_of_sql(const std::filesystem::path& file);

/// Has a command of the Python package draw what a folder holds and print the path, or else says why it could
/// not.
void try_to_draw(const std::string& command, const std::filesystem::path& folder);

}  // namespace opsweep
