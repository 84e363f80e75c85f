#pragma once

#include "ptx/tile.hpp"
#include "ptx/tile_chain.hpp"

namespace opsweep {

constexpr u32 kMaxPrefixSumThreads = 512;
constexpr u32 kPrefixSumVectorsPerThread = 4;

/// T is unsigned, so that sums wrap.
template <class T>
struct PrefixSumArguments {
  LaunchableSpan<const T> values;
  LaunchablePtr<T> sums;
  TileChain chain;
};

}  // namespace opsweep
