#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/filter.hpp"
#include "ptx/launchable.hpp"
#include "ptx/packed/column.hpp"
#include "ptx/tile.hpp"
#include "ptx/tile_chain.hpp"

namespace opsweep {

template <class T>
struct Filter {
  LaunchableSpan<const T> column;  ///< Of a packed one, it has only the size.
  Between<T> range;
  PackedColumn<T> packed{};

  /// The one of the two that a kernel is compiled for.
  template <bool kIsPacked>
  [[nodiscard]] OPSWEEP_HOST_DEVICE const auto& values() const {
    if constexpr (kIsPacked) {
      return packed;
    } else {
      return column;
    }
  }
};

/// A warp that sums a packed column decodes so many rows at once.
constexpr u32 kPackedStepRows = 1024;
/// The shared memory of such a warp.
OPSWEEP_HOST_DEVICE constexpr u32 packed_stage_bytes(u32 max_bits) {
  return kPackedStepRows / 8 * (max_bits > 32 ? max_bits : 32) + 128;
}

constexpr u32 kMaxScanThreads = 512;
constexpr u32 kScanVectorsPerThread = 4;
/// A thread that selects keeps its matches in 32 bits.
template <class T>
constexpr u32 kSelectVectorsPerThread = sizeof(T) == 1 ? 2 : 4;

template <class T>
struct ScanSumArguments {
  Filter<T> filter;
  LaunchablePtr<Totals> totals;
};

template <class T>
struct ScanBitmapArguments {
  Filter<T> filter;
  LaunchablePtr<u32> words;
};

/// What a selection writes for a match, and what it keeps in shared memory until it knows where.
template <class T>
struct SelectedValues {
  using Item = T;
  using Staged = T;
};
struct SelectedRowIds {
  using Item = u64;
  using Staged = u16;  ///< The row within its tile.
};

template <class T, class Selected>
struct SelectArguments {
  Filter<T> filter;
  u64 first_row;
  bool branching;
  LaunchablePtr<typename Selected::Item> output;
  /// Counts the matches. A selection in no order uses only its total.
  TileChain chain;
};

}  // namespace opsweep
