#pragma once

#include "operators/common/pairs.hpp"
#include "operators/group_by/group_output.hpp"
#include "ptx/groups.hpp"

namespace opsweep {

template <class T>
using GroupSlot = Slot<T, u64>;
template <class T>
using GlobalGroups = GroupTable<T, u64>;

constexpr u32 kSharedGroupThreads = 1024;
template <class T>
constexpr u32 kGroupRowsPerThread = 64 / sizeof(Pair<T>);

/// A block's table in shared memory.
template <class T>
struct SharedGroupsShape {
  /// A word a lane at the end, for additions that must change nothing.
  static constexpr u32 kSpareBytes = 128;

  u32 slots;      ///< A prime. Key 0 has one more.
  u32 copy_bits;  ///< Lanes add to different copies of a sum, so that few groups do not make them queue.
  u32 partition_bits;

  /// The key, the copies of the sum, and an entry in the list of used slots.
  static constexpr u32 slot_bytes(u32 copy_bits) {
    return sizeof(T) + (sizeof(u64) << copy_bits) + sizeof(u16);
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 bytes() const {
    return round_up((slots + 1) * slot_bytes(copy_bits), 16U) + kSpareBytes;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 max_groups() const { return slots * 3 / 4; }
};

template <class Source>
struct SharedGroupArguments {
  using T = typename Source::Key;
  Source source;
  SharedGroupsShape<T> shape;
  bool prefetch;  ///< Has the next tile wait in L2.
  GlobalGroups<T> global;
  GroupOutput<T> output;
};

constexpr u32 kGlobalGroupThreads = 256;
constexpr u32 kCollectedSlotsPerThread = 8;

template <class T>
struct GlobalGroupArguments {
  ColumnRows<T> source;
  GlobalGroups<T> global;
};

template <class T>
struct CollectArguments {
  GlobalGroups<T> global;
  GroupOutput<T> output;
};

struct SampleCounts {
  u64 distinct_keys = 0;
  u64 repeated_keys = 0;
};

/// Rows are drawn independently, so how often keys repeat does not depend on the order of the input.
OPSWEEP_HOST_DEVICE u64 sampled_row(u64 draw, u64 rows) {
  return scale_to(mixed_hash(static_cast<i64>(mixed_hash(static_cast<i64>(draw)))), rows);
}

/// Each thread samples one row.
template <class T>
struct SampleArguments {
  LaunchableSpan<const T> keys;
  typename GlobalGroups<T>::Table seen;
  LaunchablePtr<SampleCounts> counts;
};

constexpr u32 kSketchThreads = 512;
constexpr u32 kSketchVectorsPerThread = 4;
constexpr u32 kSketchBits = 11;
constexpr u32 kSketchRegisters = 1 << kSketchBits;

/// HyperLogLog: a register keeps the longest run of leading zeros, plus one, among its keys' hashes.
template <class T>
struct SketchArguments {
  LaunchableSpan<const T> keys;
  LaunchablePtr<u32> registers;
};

/// Of the last partition alone.
template <class T>
struct PartitionSketchArguments {
  PartitionedRows<T> source;
  LaunchablePtr<u32> registers;
};

}  // namespace opsweep
