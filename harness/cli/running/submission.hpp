#pragma once

#include <filesystem>

#include "harness/experiment/experiment.hpp"

namespace opsweep {

/// Saves an experiment for jobs that may start long after its files were edited. Returns the file in
/// `folder`.
std::filesystem::path save_submission(const Experiment& experiment, const std::filesystem::path& folder);

/// Data that was too large to copy is found from the `original` experiment file, which need not exist any
/// more. Throws InputError, also if that data has changed.
Experiment read_submission(const std::filesystem::path& file, const std::filesystem::path& original);

}  // namespace opsweep
