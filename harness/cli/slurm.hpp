#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/cli/commands/commands.hpp"

namespace opsweep {

/// A word as a POSIX shell must have it to take it for text.
std::string shell_word(std::string_view word);
std::string shell_command(const Arguments& words);

/// The value of sbatch's --output for a log in `folder`. `name` may hold sbatch's own patterns.
std::string log_pattern(const std::filesystem::path& folder, std::string_view name);

/// sbatch's flags without one option. `takes_value` if the word after it may be its value.
Arguments without_option(const Arguments& flags, std::string_view name, char letter, bool takes_value);

/// Submits the script, and returns the job's id; nothing if sbatch only printed, as with --test-only.
/// Throws InputError if it refuses.
std::optional<std::string> sbatch(const Arguments& flags, const std::filesystem::path& script);

/// Asks Slurm to start the job that this process is part of again.
void requeue_this_job();

}  // namespace opsweep
