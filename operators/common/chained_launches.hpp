#pragma once

#include <algorithm>

#include "harness/cuda/kernel.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "ptx/tile_chain.hpp"

namespace opsweep {

/// The host's side of ptx/tile_chain.cuh: carries a running sum through the chunks of the role `input`.
class ChainedLaunches {
 public:
  /// Rows of a chunk for one launch.
  struct Launch {
    u64 first;  ///< Within the chunk.
    u64 rows;
    LaunchShape shape;
    TileChain chain;
  };

  /// `shape` has the most blocks worth launching.
  ChainedLaunches(Workspace& workspace, const LaunchShape& shape, u32 tile_rows, u32 sum_bytes);

  void for_each(Run& run, const std::function<void(const Chunk&, const Launch&)>& launch);

  /// The sum over the whole input, once the last run has finished.
  [[nodiscard]] u64 total() const;

 private:
  LaunchShape shape_;
  u32 tile_rows_;
  u32 words_per_tile_;
  bool prefetch_;
  /// A zero to start from, then each launch's tickets, tile sums and total. One fill clears them all.
  LaunchableSpan<u64> words_;
  u64 last_total_ = 0;
};

}  // namespace opsweep
