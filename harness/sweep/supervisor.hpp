#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/results/outcome.hpp"
#include "harness/sweep/stop_request.hpp"

namespace opsweep {

/// Runs cases in a worker process, which it replaces when a case leaves it unusable. Starts no CUDA itself.
/// Its calls throw Stopped as soon as a stop is requested.
class Supervisor {
 public:
  /// Is given each new worker's describe_machine() before that worker runs anything, and may throw.
  using WorkerCheck = std::function<void(const std::string& machine_json)>;

  /// `worker_command`, with the number of a socket's descriptor added, must call serve_cases.
  /// Starts the first worker, and throws if it does not come up.
  Supervisor(std::vector<std::string> worker_command, const StopRequest& stop, WorkerCheck check_worker);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// A worker that dies gives a `fault`, and one that overruns a `timeout`.
  Outcome run(const Case& c);

  /// Lets the worker exit by itself, so that a profiler or sanitizer in it can write its findings.
  void finish();

 private:
  struct Worker;

  void start_worker();
  Outcome await_outcome(const Case& c);

  std::vector<std::string> worker_command_;
  const StopRequest* stop_;
  WorkerCheck check_worker_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace opsweep
