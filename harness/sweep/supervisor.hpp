#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/results/machine.hpp"
#include "harness/results/row.hpp"
#include "harness/sweep/stop_request.hpp"

namespace opsweep {

struct WorkerOptions {
  /// The worker's CUDA_VISIBLE_DEVICES, if not this process's.
  std::optional<std::string> gpu;
  /// A GPU that takes longer to open has stopped answering.
  double seconds_to_start = 120;
  /// For the data and the reference, beyond the case's timeout, which does not count them.
  double seconds_to_prepare = 3600;
};

/// Runs cases in a worker process, which it replaces when a case leaves it unusable. Starts no CUDA itself.
/// Its calls throw Stopped as soon as a stop is requested. A worker ends with the thread that started it.
class Supervisor {
 public:
  /// It is given each new worker's machine before that worker runs anything, and may throw.
  using WorkerCheck = std::function<void(const Machine&)>;

  /// `worker_command`, with the number of a socket's descriptor added, must call serve_cases.
  /// Starts the first worker, and throws if it does not come up.
  Supervisor(std::vector<std::string> worker_command, const StopRequest& stop, WorkerCheck check_worker,
             WorkerOptions options = {});
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// A worker that dies gives a `fault`, and one that overruns a `timeout`. Throws, and blames no case, if a
  /// new worker does not find the GPU that the first had.
  Outcome run(const Case& c, const Ceilings& ceilings = {});
  /// The next cases place their inputs in new memory.
  void free_columns();

  /// Lets the worker exit by itself, so that a profiler or sanitizer in it can write its findings.
  void finish();

  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] int visible_gpus() const { return visible_gpus_; }

 private:
  struct Worker;

  void start_worker();
  Outcome await_outcome(const Case& c);

  std::vector<std::string> worker_command_;
  const StopRequest* stop_;
  WorkerCheck check_worker_;
  WorkerOptions options_;
  Origin origin_;
  int visible_gpus_ = 0;
  std::unique_ptr<Worker> worker_;
};

}  // namespace opsweep
