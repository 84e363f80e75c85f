#pragma once

#include "harness/cli/running/run_request.hpp"

namespace opsweep {

/// How an experiment in `folder` names the file.
std::string path_from(const std::filesystem::path& folder, const FileRead& input);

/// Writes into the results folder what it takes to run the experiment again: `experiment.yaml`, and in
/// `inputs/` the user's modules and small data files.
void save_rerun_files(const Request& request);

}  // namespace opsweep
