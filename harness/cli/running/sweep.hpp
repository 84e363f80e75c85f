#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "harness/cli/running/run_request.hpp"
#include "harness/sweep/worker_pool.hpp"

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

/// Workers that run cases into results folders. They keep their data from one run to the next.
class Sweeper {
 public:
  /// All later requests must have this one's modules.
  Sweeper(const Request& request, const std::vector<std::string>& gpus, double deadline);

  [[nodiscard]] Machine machine() const { return workers_.machines().front(); }

  /// Runs those of `cases` that the folder lacks or that are to be retried. Once the workers are admitted to
  /// the folder, the tables are written however the run ends.
  SweepEnd run(const Request& request, const Cases& cases, ResultsFolder& folder,
               Workers workers = Workers::end);
  /// For a run that others follow: of all the experiment's cases. Throws Stopped unless they finish.
  void run_or_stop(const Request& request, ResultsFolder& folder);

 private:
  StopRequest stop_;
  /// Checks a worker that replaces another.
  Supervisor::WorkerCheck check_worker_;
  WorkerPool workers_;
};

}  // namespace opsweep
