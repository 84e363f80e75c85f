#include "harness/measure/accounting/memory_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/measure/workspace.hpp"
#include "harness/relation/table_walk.hpp"

namespace opsweep {
namespace {

double gib(u64 bytes) { return static_cast<double>(bytes) / (1 << 30); }

}  // namespace

MemoryNeeds needs_while_timed(const Case& c, const Inputs& inputs, u64 output_rows,
                              const Resources& resources) {
  Workspace counting(c, inputs, resources);
  static_cast<void>(c.variant().make({c, inputs, output_rows, counting}));
  return counting.needs();
}

u64 needs_of_reference(const Case& c, const Inputs& inputs) {
  u64 walking = 0;
  for (const Relation& input : inputs) walking = std::max(walking, bytes_to_walk(input));
  return walking + c.description().implementation->reference_bytes(c);
}

MemoryNeeds memory_needs(const Case& c) {
  const Operator& implementation = *c.description().implementation;
  Inputs inputs = implementation.inputs(c);
  const DataProfile profile = implementation.planned_profile(c);
  profile.attach_to(inputs);
  const Resources resources = Resources{}.limited_by(c);
  MemoryNeeds needs;
  try {
    needs = needs_while_timed(c, inputs, profile.output_rows, resources);
  } catch (const Unsupported&) {
    // Refusing is a result of running, not of planning.
    needs = Workspace(c, inputs, resources).needs();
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
