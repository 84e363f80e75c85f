#pragma once

#include "harness/cuda/stream.hpp"
#include "operators/scan/arguments.hpp"

namespace opsweep {

/// CUB needs a GPU to tell its scratch size, and refuses too little. It keeps one Totals a block.
constexpr u64 kCubScanScratchBytes = 1 << 20;

/// Writes the column's totals to `arguments.totals`.
template <class T>
void cub_scan_sum(const Stream& stream, const ScanSumArguments<T>& arguments,
                  LaunchableSpan<std::byte> scratch);

}  // namespace opsweep
