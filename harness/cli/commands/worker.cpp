#include "harness/sweep/worker.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/core/errors.hpp"

namespace opsweep {

ExitStatus worker_command(const Arguments& arguments) {
  if (arguments.size() != 2) throw InputError("workers are started by `opsweep run`");
  // Never closed: the supervisor takes the end of this socket for the end of the process, exit handlers and
  // all.
  static const auto* const supervisor = new Channel(Descriptor(std::stoi(arguments[1])));
  serve_cases(*supervisor, arguments[0]);
  return ExitStatus::success;
}

}  // namespace opsweep
