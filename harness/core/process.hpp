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
    /// The descriptor that becomes its standard output.
    std::optional<int> output;
    bool errors_go_to_output = false;
    std::vector<int> blocked_signals;
    /// NAME=VALUE, in place of this process's value.
    std::optional<std::string> variable;
  };

  /// Looks for `command[0]` on PATH. Throws std::system_error if it cannot be started.
  Process(std::vector<std::string> command, const Options& options);
  ~Process() { kill(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  Ending wait();
  /// A process that had already ended keeps its own ending. One that is stuck in a driver cannot die, so this
  /// waits for a minute at most.
  Ending kill();

 private:
  pid_t id_ = 0;
  std::optional<Ending> ending_;
};

struct Reply {
  Ending ending;
  std::string output;
};

/// Runs `command` to its end. Its standard error is this process's, unless the reply is to hold that too.
Reply reply_of(std::vector<std::string> command, bool with_errors = false);

/// Turns this process into `command`. Throws std::system_error if it cannot be started.
[[noreturn]] void become(std::vector<std::string> command);

}  // namespace opsweep
