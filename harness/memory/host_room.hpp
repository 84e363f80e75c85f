#pragma once

#include <cstdint>

namespace opsweep {

/// What this process can still take without swapping or passing its control group's limit.
std::uint64_t available_host_bytes();

}  // namespace opsweep
