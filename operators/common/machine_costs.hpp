#pragma once

#include <algorithm>

#include "harness/measure/workspace.hpp"

namespace opsweep {

/// All that `auto` assumes of a machine's speed, in nanoseconds. Each cost is a multiple, measured on an
/// H100, of what bounds it on any GPU: the calibrated rate of GPU memory or of the link, or the
/// multiprocessors.
struct MachineCosts {
  explicit MachineCosts(const Workspace& workspace) : MachineCosts(workspace.gpu(), workspace.ceilings()) {}
  /// A path that is not calibrated, as in `plan`, has an H100's rate.
  MachineCosts(const GpuLimits& gpu, const Ceilings& ceilings)
      : stream_per_byte(1 / (0.97 * ceilings.device_read.value_or(3145))),
        partitioning_per_byte(std::max(stream_per_byte, 1.0 / (27 * gpu.multiprocessors))),
        link_per_byte(1 / ceilings.to_gpu.value_or(51)),
        link_access(436 * link_per_byte),
        l2_access(1.0 / gpu.multiprocessors),
        l2_miss(55.5 * stream_per_byte),
        insert(6 * l2_access),
        add_to_group(3.3 * l2_access),
        shared_probe(0.42 / gpu.multiprocessors),
        crowded_shared_add(1.05 / gpu.multiprocessors),
        l1_bytes(0.88 * gpu.shared_bytes_per_block),
        l2_bytes((gpu.has_split_l2() ? 0.55 : 0.9) * static_cast<double>(gpu.l2_bytes)) {}

  double stream_per_byte;  ///< Of a kernel that reads GPU memory in order.
  /// The same for the kernels that partition, or work on partitions. They cannot keep up with an H200's
  /// memory.
  double partitioning_per_byte;
  double link_per_byte;
  double link_access;         ///< Of one of many random reads over the link.
  double l2_access;           ///< The same for those that hit the L2.
  double l2_miss;             ///< What one adds if it does not.
  double insert;              ///< Into a hash table in the L2.
  double add_to_group;        ///< In such a table.
  double shared_probe;        ///< Of a hash table in shared memory.
  double crowded_shared_add;  ///< To a group in such a table that is full.
  /// What the caches hold of a table that all multiprocessors read.
  double l1_bytes;
  double l2_bytes;

  /// Every block inserts every row into its shared memory, so more of them are no faster.
  static constexpr double kSharedInsert = 0.25;
  /// One block sorts a bucket: the time for each row, and for each 8 bits of keys that crowd its cells.
  static constexpr double kSharedSort = 2;
  static constexpr double kDigitInBlock = 10'000;
  /// A visit to a large table of groups, in the bytes of rows that can be partitioned and grouped meanwhile:
  /// for a run of equal keys, and for a row that has missed the table in shared memory. GPU memory bounds
  /// both sides.
  static constexpr double kBytesPerRun = 51;
  static constexpr double kBytesPerMiss = 110;

  // The fixed part of each step, which is launches and waits.
  static constexpr double kTableLaunches = 5'000;
  static constexpr double kPassLaunches = 25'000;
  static constexpr double kRadixLaunches = 18'000;
  static constexpr double kCrowdedLaunches = 30'000;
  static constexpr double kMergeLaunches = 15'000;
  static constexpr double kSpillLaunches = 200'000;
  static constexpr double kSample = 20'000;
  static constexpr double kSortSurvey = 7'500;
  static constexpr double kCubLaunches = 10'000;  ///< For its histogram, and for each of its passes.
};

}  // namespace opsweep
