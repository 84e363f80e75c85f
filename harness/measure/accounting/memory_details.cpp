#include "harness/measure/accounting/memory_details.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/memory/host_pages.hpp"
#include "ptx/portable.hpp"

namespace opsweep {

Details describe_memory(const std::vector<const Allocation*>& buffers) {
  const Allocation* largest = nullptr;
  u64 hybrid_bytes = 0;
  u64 on_device = 0;
  for (const Allocation* buffer : buffers) {
    if (is_in_host_pages(buffer->kind()) && buffer->bytes() > (largest != nullptr ? largest->bytes() : 0))
      largest = buffer;
    if (buffer->kind() != MemoryKind::hybrid) continue;
    hybrid_bytes += buffer->bytes();
    on_device += std::min(buffer->bytes(), buffer->spec().device_bytes);
  }
  Details details;
  if (largest != nullptr) {
    details["pages"] = pages_of(largest->data());
    details["numa_node"] = numa_nodes_of(largest->data(), largest->bytes());
  }
  if (hybrid_bytes != 0)
    details["device_share"] = fmt::format("{:.3f}", static_cast<double>(on_device) / hybrid_bytes);
  return details;
}

}  // namespace opsweep
