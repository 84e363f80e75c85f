#pragma once

#include <optional>
#include <string>

#include "harness/measure/operator.hpp"
#include "harness/measure/resources.hpp"

namespace opsweep {

struct FreeMemory {
  u64 device = 0;
  u64 host = 0;
};

/// What a case holds while it is timed. Throws what the variant throws if it refuses the case.
MemoryNeeds needs_while_timed(const Case& c, const Inputs& inputs, u64 output_rows,
                              const Resources& resources);

/// The host memory that making the reference takes. It is given back before the inputs are placed.
u64 needs_of_reference(const Case& c, const Inputs& inputs);

/// Throws OutOfMemory if `needs` passes the case's `device_memory_limit`.
void check_device_memory_limit(const Case& c, const MemoryNeeds& needs);

/// Why `needs` cannot be had, if so. Unified memory counts on both sides, as it starts on the host and
/// must never be oversubscribed on the GPU.
std::optional<std::string> shortage(const MemoryNeeds& needs, const FreeMemory& free);

}  // namespace opsweep
