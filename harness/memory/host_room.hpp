#pragma once

#include <cstdint>

namespace opsweep {

/// What this process can still take without swapping or passing its control group's limit.
std::uint64_t available_host_bytes();

/// The size of the CPU's last cache, or a guess where the system does not tell.
std::uint64_t cpu_cache_bytes();

}  // namespace opsweep
