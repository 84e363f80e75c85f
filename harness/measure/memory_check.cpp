#include "harness/measure/memory_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/data/table_walk.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep {
namespace {

double gib(u64 bytes) { return static_cast<double>(bytes) / (1 << 30); }

}  // namespace

MemoryNeeds needs_while_timed(const Case& c, const std::vector<Input>& inputs, const Catalogue& catalogue,
                              const Site& site) {
  Workspace counting(c, inputs, site);
  static_cast<void>(c.description().implementation->prepare(c, catalogue, counting));
  return counting.needs();
}

u64 needs_of_reference(const Case& c, const std::vector<Input>& inputs) {
  u64 walking = 0;
  for (const Input& input : inputs) walking = std::max(walking, bytes_to_walk(input.table));
  return walking + c.description().implementation->reference_bytes(c);
}

MemoryNeeds memory_needs(const Case& c) {
  const Operator& implementation = *c.description().implementation;
  const std::vector<Input> inputs = implementation.inputs(c);
  const Site site = Site{}.limited_by(c);
  MemoryNeeds needs;
  try {
    needs = needs_while_timed(c, inputs, implementation.planned_catalogue(c), site);
  } catch (const Unsupported&) {
    // Refusing is a result of running, not of planning.
    needs = Workspace(c, inputs, site).needs();
  }
  needs.host = std::max(needs.host, needs_of_reference(c, inputs));
  return needs;
}

void check_device_memory_limit(const Case& c, const MemoryNeeds& needs) {
  const auto limit = c.optional_integer("device_memory_limit");
  if (const u64 on_gpu = needs.device + needs.unified; limit && on_gpu > static_cast<u64>(*limit)) {
    throw OutOfMemory(
        fmt::format("needs {} bytes of GPU memory, and device_memory_limit is {}", on_gpu, *limit));
  }
}

std::optional<std::string> shortage(const MemoryNeeds& needs, const FreeMemory& free) {
  if (const u64 on_gpu = needs.device + needs.unified; on_gpu > free.device) {
    return fmt::format("needs {:.2f} GiB of GPU memory{}, and {:.2f} GiB are free", gib(on_gpu),
                       needs.unified != 0 ? " (unified memory is never oversubscribed)" : "",
                       gib(free.device));
  }
  if (const u64 on_host = needs.host + needs.pinned + needs.unified; on_host > free.host) {
    return fmt::format("needs {:.2f} GiB of host memory, and {:.2f} GiB are free", gib(on_host),
                       gib(free.host));
  }
  return std::nullopt;
}

}  // namespace opsweep
