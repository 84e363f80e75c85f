#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "harness/sweep/calibration.hpp"
#include "harness/sweep/sharing.hpp"
#include "harness/sweep/supervisor.hpp"

namespace opsweep {

/// What becomes of the workers after a run. Only a single one can stay.
enum class Workers : bool { end, stay };

/// A supervised worker for each GPU of a run. What it calls back is called by one thread at a time.
class WorkerPool {
 public:
  struct Observer {
    std::function<void(const Case&)> starting;
    std::function<void(const Case&, Row)> finished;
  };

  /// `gpus` holds each worker's CUDA_VISIBLE_DEVICES; if it is empty, one worker has this process's.
  WorkerPool(const std::vector<std::string>& worker_command, const std::vector<std::string>& gpus,
             const StopRequest& stop, const Supervisor::WorkerCheck& check_worker, bool keeps_ceilings);

  /// Each worker's, with the ceilings that are known.
  [[nodiscard]] std::vector<Machine> machines() const;

  [[nodiscard]] bool is_calibration_due() const;
  void calibrate();

  /// A group of cases runs on one GPU. Unless `may_overlap`, the other GPUs wait while a case
  /// needs the whole machine. The first exception of any worker stops them all, and is thrown.
  void run(const Cases& cases, bool may_overlap, const Observer& observer, Workers afterwards = Workers::end);

 private:
  struct Member {
    explicit Member(Calibration own) : calibration(std::move(own)) {}

    Calibration calibration;
    std::optional<Supervisor> supervisor;
  };

  void run_batch(Member& member, const Cases& batch, const Observer& observer);

  const StopRequest* stop_;
  std::mutex mutex_;
  std::deque<Member> members_;
};

}  // namespace opsweep
