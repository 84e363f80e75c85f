#pragma once

#include <filesystem>

#include "harness/sweep/channel.hpp"

namespace opsweep {

/// The life of a worker process. It sends {"machine": a Machine, "gpus": how many it sees}, and then answers
/// each case that it is sent with {"data_ready": true}, if it gets that far, and {"outcome": …}. It does not
/// answer {"free_columns": true}. It returns when no more will come.
void serve_cases(const Channel& supervisor, const std::filesystem::path& modules);

}  // namespace opsweep
