#pragma once

#include "harness/cuda/stream.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// Inclusive, wrapping 64-bit sums. A sort's scratch memory is more than enough.
template <class T>
void cub_running_sums(const Stream& stream, LaunchableSpan<const T> values, LaunchablePtr<u64> sums,
                      LaunchableSpan<std::byte> scratch);

}  // namespace opsweep
