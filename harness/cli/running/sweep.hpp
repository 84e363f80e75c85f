#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "harness/cli/running/run_request.hpp"

namespace opsweep {

struct SweepEnd {
  /// The cases that were due and got no new row.
  std::unordered_set<const Case*> unfinished;
  /// Whether a case got its first row, or one with another status.
  bool has_advanced = false;
  bool is_out_of_time = false;
  bool has_tables = false;
};

/// Each worker's CUDA_VISIBLE_DEVICES; empty without `--gpus`. Throws InputError.
std::vector<std::string> chosen_gpus(const Request& request);

/// Runs those of `cases` that the folder lacks or that are to be retried. Once the first workers are admitted
/// to the folder, the tables are written however the sweep ends.
SweepEnd sweep(const Request& request, const Cases& cases, const std::vector<std::string>& gpus,
               double deadline, ResultsFolder& folder);

}  // namespace opsweep
