#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/filter.hpp"
#include "ptx/launchable.hpp"
#include "ptx/tile.hpp"
#include "ptx/tile_chain.hpp"

namespace opsweep {

template <class T>
struct Filter {
  LaunchableSpan<const T> column;
  Between<T> range;
};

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
