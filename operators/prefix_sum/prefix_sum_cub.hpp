#pragma once

#include "harness/cuda/stream.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// CUB needs a GPU to tell its scratch size, and refuses too little. It keeps a few words a tile.
constexpr u64 cub_prefix_sum_scratch_bytes(u64 rows) { return rows / 32 + (1 << 20); }

template <class T>
void cub_prefix_sum(const Stream& stream, LaunchableSpan<const T> values, LaunchablePtr<T> sums,
                    LaunchableSpan<std::byte> scratch);

}  // namespace opsweep
