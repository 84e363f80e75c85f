#pragma once

namespace opsweep {

/// Whether the environment asks for blocking launches, or shows a profiler or sanitizer at work.
bool launches_may_block();

}  // namespace opsweep
