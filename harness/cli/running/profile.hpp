#pragma once

#include "harness/cli/running/run_request.hpp"

namespace opsweep {

/// Runs the request's one case once, in this process, for a profiler or a sanitizer to watch.
ExitStatus profile(const Request& request);

}  // namespace opsweep
