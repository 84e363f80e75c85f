#pragma once

#include "harness/cuda/stream.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// CUB needs a GPU to tell its scratch size, and refuses too little. It keeps a few words for each tile.
constexpr u64 cub_running_sums_scratch_bytes(u64 rows) { return rows / 8 + (64 << 10); }

/// Inclusive, wrapping 64-bit sums. A sort's scratch memory is more than enough.
template <class T>
void cub_running_sums(const Stream& stream, LaunchableSpan<const T> values, LaunchablePtr<u64> sums,
                      LaunchableSpan<std::byte> scratch);

}  // namespace opsweep
