#pragma once

#include "harness/relation/random.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// One cycle through `nodes` pointers that lie `stride` bytes apart.
struct Chain {
  u64 nodes = 1;
  u64 stride = 8;
  u64 steps = 0;
  bool is_shuffled = false;
  Permutation shuffle;

  /// Of the node that the chase stands on after `step` steps.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 offset_at(u64 step) const {
    return (is_shuffled ? shuffle(step % nodes) : step % nodes) * stride;
  }
  /// The nodes that the chase reads. The others need no pointer.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 links() const { return steps < nodes ? steps : nodes; }
  /// The first half warms the first cache, which keeps nothing from one kernel to the next.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 clocked_steps() const { return steps - steps / 2; }
};

struct ChaseReport {
  u64 offset_sum;  ///< Over every node reached.
  u64 cycles;      ///< Of the clocked steps, as is `ns`.
  u64 ns;
};

constexpr u32 kChainBlock = 1024;

struct ChainArguments {
  Chain chain;
  LaunchablePtr<std::byte> buffer;
  u64 lap_nodes;  ///< How many of the cycle's last nodes `read_lap` reads.
  LaunchablePtr<ChaseReport> report;
};

}  // namespace opsweep
