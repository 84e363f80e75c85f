#pragma once

#include "harness/cuda/stream.hpp"
#include "operators/scan/arguments.hpp"

namespace opsweep {

/// The scan's outputs through CUB's device-wide calls.
template <class T>
struct CubFilter {
  /// CUB needs a GPU to tell its scratch size, and refuses too little. It keeps a few words a tile.
  static constexpr u64 scratch_bytes(u64 rows) { return rows / 32 + (1 << 20); }

  const Stream& stream;
  Filter<T> filter;
  LaunchableSpan<std::byte> scratch;

  void sum(LaunchablePtr<Totals> totals) const;
  void bitmap(LaunchablePtr<u32> words) const;
  void select(SelectedValues<T> /*what*/, LaunchablePtr<T> output, LaunchablePtr<u64> matches) const;
  void select(SelectedRowIds /*what*/, LaunchablePtr<u64> output, LaunchablePtr<u64> matches) const;
};

}  // namespace opsweep
