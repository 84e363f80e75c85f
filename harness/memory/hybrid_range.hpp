#pragma once

#include <cstdint>
#include <memory>

namespace opsweep {

/// Both parts of a hybrid range are multiples of this.
constexpr std::uint64_t kHybridGranule = 2 << 20;

/// One range of GPU addresses: `device_bytes` of GPU memory, then pinned memory on the host's `numa_node`.
std::shared_ptr<void> map_hybrid_range(std::uint64_t bytes, std::uint64_t device_bytes, int numa_node);

}  // namespace opsweep
