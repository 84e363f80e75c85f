#pragma once

#include "ptx/hash.hpp"

namespace opsweep {

/// The row, or the cache line, that a sample takes from its `stride`. The jitter keeps periodic keys from
/// falling in step with it.
OPSWEEP_HOST_DEVICE u64 stratified_row(u64 sample, u64 stride) {
  return sample * stride + scale_to(mixed_hash(static_cast<i64>(sample)), stride);
}

}  // namespace opsweep
