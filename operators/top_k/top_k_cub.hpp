#pragma once

#include "harness/cuda/stream.hpp"
#include "operators/top_k/arguments.hpp"

namespace opsweep {

/// What the toolkit's CUB is asked: "DeviceTopK", or "sort".
const char* cub_top_k_method();

template <class T>
struct CubTopK {
  static u64 scratch_bytes(u64 rows);
  static void run(const Stream& stream, LaunchableSpan<const T> keys, const RankedRows<T>& output,
                  LaunchableSpan<std::byte> scratch);
};

}  // namespace opsweep
