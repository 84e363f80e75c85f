#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace opsweep {

/// How a process ended.
struct Ending {
  int wait_status = 0;

  [[nodiscard]] bool succeeded() const;
  /// "exited with status 1", or "was killed by signal 11 (Segmentation fault)".
  [[nodiscard]] std::string description() const;
};

/// A child process, which is killed when this object goes. No shell sees its arguments.
class Process {
 public:
  struct Options {
    std::optional<int> shared_descriptor;
    bool output_to_standard_error = false;
    std::vector<int> blocked_signals;
  };

  /// Looks for `command[0]` on PATH. Throws std::system_error if it cannot be started.
  Process(std::vector<std::string> command, const Options& options);
  ~Process() { kill(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  Ending wait();
  /// A process that had already ended keeps its own ending.
  Ending kill();

 private:
  pid_t id_ = 0;
  std::optional<Ending> ending_;
};

/// Turns this process into `command`. Throws std::system_error if it cannot be started.
[[noreturn]] void become(std::vector<std::string> command);

}  // namespace opsweep
