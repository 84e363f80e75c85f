#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

/// On one multiprocessor. It leaves each thread the 64 registers that a tile and the chain need.
constexpr u32 kResidentChainThreads = 1024;

/// How the blocks of one launch pass a running sum from tile to tile. All of it starts as zeros.
struct TileChain {
  LaunchablePtr<u64> tickets;
  /// A word for each 32 bits of each tile's sum. Bit 32 says that it is there, so no fence is needed.
  LaunchablePtr<u64> tile_sums;
  LaunchablePtr<const u64> carry;  ///< The sum over earlier launches.
  LaunchablePtr<u64> total;        ///< Gets the carry plus this launch's sum, unless it has no tiles.
  u32 tiles;
  bool prefetch;  ///< Has each block's next tile wait in L2.
};

}  // namespace opsweep
