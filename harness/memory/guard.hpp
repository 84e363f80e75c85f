// Bytes that show what a kernel has written, and where it should not have.
#pragma once

#include <optional>
#include <string>

#include "harness/memory/allocation.hpp"
#include "ptx/portable.hpp"

namespace opsweep {

/// What a buffer holds before a verified run.
constexpr u8 kPoison = 0xa5;

/// At each end of a guarded allocation. It keeps the alignment of what lies between.
constexpr u64 kGuardBytes = 16 << 10;

void write_guards(const Allocation& memory);

/// "byte 4 past the end" or "byte 1 before the start", of the overwritten byte nearest to the buffer.
std::optional<std::string> damage_to_guards(const Allocation& memory);

}  // namespace opsweep
