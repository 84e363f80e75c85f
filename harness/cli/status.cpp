#include <stdexcept>

#include "harness/cli/commands.hpp"

namespace opsweep {

ExitStatus status_command(const Arguments& /*arguments*/) { throw std::logic_error("not written yet"); }

}  // namespace opsweep
