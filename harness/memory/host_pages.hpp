#pragma once

#include <cstdint>

namespace opsweep {

/// Zeroed pages, huge where the system gives them on request. They are already faulted in, so that no
/// timed region pays for that. Throws OutOfMemory.
void* map_host_pages(std::uint64_t bytes);
void unmap_host_pages(void* data, std::uint64_t bytes);

/// What this process can still take without swapping or passing its control group's limit.
std::uint64_t available_host_bytes();

}  // namespace opsweep
