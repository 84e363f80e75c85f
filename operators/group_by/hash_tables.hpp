// The host's side of the two tables: their sizes, and the launches that fill them.
#pragma once

#include <algorithm>

#include "harness/memory/copy.hpp"
#include "operators/group_by/arguments.hpp"
#include "operators/group_by/group_job.hpp"
#include "operators/group_by/read_back.hpp"
#include "operators/partition/partitioner.hpp"

namespace opsweep {

/// The table in global memory, and the output. There is room for a group a row, but a run clears and uses
/// only as much as it expects to need.
template <class T>
class GlobalGroupTable {
 public:
  explicit GlobalGroupTable(const GroupJob& job)
      : slots_(job.workspace.allocate<GroupSlot<T>>("table", job.rows() + job.rows() / 2 + 2)),
        counters_(job.workspace.allocate_on_device<u64>(2)),
        output_(job.allocate_output<T>(counters_.data())),
        collect_(job.workspace.kernel<CollectArguments<T>>("group_by_global", entry_for<T>("collect"))) {}

  /// Has `add_rows(table)` queue the work, and then writes the table's groups to the output. If many more
  /// than `groups` arrive, it all starts again with a larger table.
  template <class AddRows>
  void group(const Stream& stream, u64 groups, AddRows add_rows) const {
    constexpr u64 kLeastSlots = 1 << 16;
    constexpr u64 kMostProbes = 128;
    const u64 most_slots = slots_.size() - 1;
    const LaunchableSpan<u64> overflowed = counters_.subspan(1);
    for (u64 size = std::max(2 * groups, kLeastSlots);; size *= 8) {
      size = std::min(size, most_slots);
      const bool holds_any_input = size == most_slots;
      const GlobalGroups<T> table{slots_.data(), size, holds_any_input ? size : kMostProbes,
                                  overflowed.data()};
      fill(stream, counters_, 0);
      fill(stream, slots_.subspan(0, size + 1), 0);
      add_rows(table);
      const u64 blocks = size / (kGlobalGroupThreads * kCollectedSlotsPerThread) + 1;
      collect_.launch(stream, {static_cast<u32>(blocks), kGlobalGroupThreads}, {table, output_});
      if (holds_any_input || read_back(stream, overflowed).front() == 0) return;
    }
  }

  [[nodiscard]] const GroupOutput<T>& output() const { return output_; }

 private:
  LaunchableSpan<GroupSlot<T>> slots_;
  LaunchableSpan<u64> counters_;  ///< The groups written, and whether the table overflowed.
  GroupOutput<T> output_;
  Kernel<CollectArguments<T>> collect_;
};

/// A table in each multiprocessor's shared memory.
template <class Source>
class SharedGroupTables {
  using T = typename Source::Key;

 public:
  explicit SharedGroupTables(const GroupJob& job)
      : gpu_(usable_limits(job.settings, job.workspace.gpu())),
        kernel_(job.workspace.kernel<SharedGroupArguments<Source>>("group_by_shared",
                                                                   entry_for<T>(Source::kName))) {
    for (u32 copy_bits = 0; copy_bits <= kMostCopyBits; ++copy_bits) {
      slots_[copy_bits] = slots_in(gpu_.shared_bytes_per_block, copy_bits);
      small_slots_[copy_bits] = slots_in(kSmallTableBytes, copy_bits);
    }
  }

  /// The groups that a table takes before searches grow long.
  [[nodiscard]] u64 comfortable_groups() const { return slots_[0] * 6 / 10; }
  [[nodiscard]] u32 most_blocks() const { return gpu_.multiprocessors; }

  /// `groups` is how many to expect in one partition.
  void add_rows(const Stream& stream, const Source& source, u64 rows, u32 partition_bits, u64 groups,
                const GlobalGroups<T>& global, const GroupOutput<T>& output) const {
    // Copies of the sums take the room of slots, which is worth it only while keys rarely collide.
    constexpr u64 kSlotsPerGroup = 32;
    // Shared memory is taken from the L1, which loads in flight need, so a few groups get a small table.
    const auto& slots = small_slots_[1] >= kSlotsPerGroup * groups ? small_slots_ : slots_;
    u32 copy_bits = kMostCopyBits;
    while (copy_bits > 0 && slots[copy_bits] < kSlotsPerGroup * groups) --copy_bits;
    const SharedGroupsShape<T> shape{slots[copy_bits], copy_bits, partition_bits};
    const u64 work = partition_bits != 0 ? u64{1} << partition_bits : rows / kSharedGroupThreads;
    const auto grid = static_cast<u32>(std::clamp<u64>(work, 1, most_blocks()));
    kernel_.launch(stream, {grid, kSharedGroupThreads, shape.bytes()}, {source, shape, global, output});
  }

 private:
  static constexpr u32 kMostCopyBits = 5;

  static constexpr u32 kSmallTableBytes = 30 << 10;

  static u32 slots_in(u32 bytes, u32 copy_bits) {
    // Two slots are left for key 0 and for rounding.
    const u32 room =
        (bytes - SharedGroupsShape<T>::kSpareBytes) / SharedGroupsShape<T>::slot_bytes(copy_bits) - 2;
    return prime_up_to(std::min(room, 0xffffU));
  }

  static u32 prime_up_to(u32 most) {
    for (u32 divisor = 2; divisor * divisor <= most; ++divisor) {
      if (most % divisor == 0) return prime_up_to(most - 1);
    }
    return most;
  }

  GpuLimits gpu_;
  Kernel<SharedGroupArguments<Source>> kernel_;
  u32 slots_[kMostCopyBits + 1]{};  ///< For each number of copies.
  u32 small_slots_[kMostCopyBits + 1]{};
};

}  // namespace opsweep
