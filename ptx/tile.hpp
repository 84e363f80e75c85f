#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

/// The rows that a block takes at once, as 16-byte vectors.
template <class T>
OPSWEEP_HOST_DEVICE constexpr u32 tile_rows(u32 threads, u32 vectors_per_thread) {
  return threads * vectors_per_thread * (16 / sizeof(T));
}

}  // namespace opsweep
