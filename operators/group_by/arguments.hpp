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
  bool prefetch;
  GlobalGroups<T> global;
};

template <class T>
struct CollectArguments {
  GlobalGroups<T> global;
  GroupOutput<T> output;
};

/// Adds the groups of one table to another.
template <class T>
struct RegroupArguments {
  GlobalGroups<T> from;
  GlobalGroups<T> to;
};

/// The keys whose `hash_of` lies from `min` to `max`.
template <class T>
struct HashRange {
  Bits<T> min;
  Bits<T> max;
};

template <class T>
struct SpilledGroupArguments {
  LaunchableSpan<const Pair<T>> rows;
  HashRange<T> hashes;
  GlobalGroups<T> global;
};

}  // namespace opsweep
