#pragma once

#include <chrono>
#include <map>
#include <string>

namespace opsweep {

/// Notices that this process's threads had to wait for a CPU. The times of a starved case can be as steady as
/// they are wrong, since each repetition waits out the same time slice.
class StarvationWatch {
 public:
  /// Whether some thread has spent a tenth of the time since construction ready to run, but not running.
  [[nodiscard]] bool is_starved() const;

 private:
  /// By each thread's folder in /proc.
  using Waits = std::map<std::string, std::chrono::nanoseconds>;

  static Waits waits_so_far();

  Waits at_start_ = waits_so_far();
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace opsweep
