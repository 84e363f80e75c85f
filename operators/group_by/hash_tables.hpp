// The host's side of the two tables: their sizes, and the launches that fill them.
#pragma once

#include <algorithm>

#include "harness/memory/copy.hpp"
#include "operators/common/partitioner/partitioner.hpp"
#include "operators/group_by/arguments.hpp"
#include "operators/group_by/read_back.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {

/// The table in global memory, and the output. There is room for a group a row, but a run clears and uses
/// only as much as it expects to need.
template <class T>
class GlobalGroupTable {
 public:
  explicit GlobalGroupTable(const Job& job)
      : slots_(
            job.workspace.allocate<GroupSlot<T>>("table", table_size_above(job.input().rows() * 3 / 2) + 1)),
        counters_(job.workspace.allocate_on_device<u64>(2)),
        output_(allocate_groups<T>(job, counters_.data())),
        collect_(job.workspace.kernel<CollectArguments<T>>("group_by_global", entry_for<T>("collect"))) {}

  /// Has `add_rows(table)` queue the work, and then writes the table's groups to the output. If many more
  /// than `groups` arrive, it all starts again with a larger table.
  template <class AddRows>
  void group(Run& run, u64 groups, AddRows add_rows) const {
    const Stream& stream = run.stream();
    constexpr u64 kMinSlots = 1 << 16;
    constexpr u64 kMaxProbes = 128;
    const u64 max_slots = slots_.size() - 1;
    const LaunchableSpan<u64> overflowed = counters_.subspan(1);
    for (u64 size = std::max(2 * groups, kMinSlots), attempt = 1;; size *= 8, ++attempt) {
      run.details["table_attempts"] = std::to_string(attempt);
      size = std::min(size, max_slots);
      const bool holds_any_input = size == max_slots;
      const GlobalGroups<T> table{
          {address_of(slots_), size}, holds_any_input ? size : kMaxProbes, overflowed.data()};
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

/// A table in each block's shared memory.
template <class Source>
class SharedGroupTables {
  using T = typename Source::Key;

 public:
  explicit SharedGroupTables(const Job& job)
      : gpu_(usable_limits(job.settings, job.workspace.gpu())),
        kernel_(job.workspace.kernel<SharedGroupArguments<Source>>("group_by_shared",
                                                                   entry_for<T>(Source::kName))) {}

  /// The groups that the largest table takes before searches grow long.
  [[nodiscard]] u64 comfortable_groups() const { return slots_in(gpu_.shared_bytes_per_block, 0) * 6 / 10; }
  [[nodiscard]] u32 max_blocks() const { return 2 * gpu_.multiprocessors; }

  /// `groups` is how many to expect in one partition.
  void add_rows(const Stream& stream, const Source& source, u64 rows, u32 partition_bits, u64 groups,
                const GlobalGroups<T>& global, const GroupOutput<T>& output) const {
    const SharedGroupsShape<T> shape = shape_for(rows >> partition_bits, groups, partition_bits);
    const u32 resident = shape.bytes() <= half_bytes() ? 2 : 1;
    const u32 threads = kSharedGroupThreads / resident;
    const u64 work = partition_bits != 0 ? u64{1} << partition_bits : rows / threads;
    const auto grid = static_cast<u32>(std::clamp<u64>(work, 1, resident * gpu_.multiprocessors));
    // Prefetching slows a plain stream of rows, and helps one that stalls for searches or drains.
    const bool prefetch = partition_bits != 0 || shape.slots < 8 * groups;
    kernel_.launch(stream, {grid, threads, shape.bytes()}, {source, shape, prefetch, global, output});
  }

 private:
  /// What each of two blocks on a multiprocessor can have. The driver keeps a little for each.
  [[nodiscard]] u32 half_bytes() const { return gpu_.shared_bytes_per_block / 2 - 1024; }

  [[nodiscard]] SharedGroupsShape<T> shape_for(u64 rows, u64 groups, u32 partition_bits) const {
    // A warp waits for its longest search, so tables are as empty as there is room for.
    const u64 wanted = 32 * groups;
    // Shared memory is taken from the L1, which loads in flight need. What a small table has to spare goes to
    // copies of the sums.
    constexpr u32 kSmallTableBytes = 15 << 10;
    u32 copy_bits = 5;
    while (copy_bits > 0 && slots_in(kSmallTableBytes, copy_bits) < wanted) --copy_bits;
    // Short partitions are drained so often that it pays to have a second block work meanwhile.
    const bool halves =
        rows <= 2 * kSharedGroupThreads * kGroupRowsPerThread<T> && 3 * groups <= slots_in(half_bytes(), 0);
    const u64 slots = std::min<u64>(std::max<u64>(wanted, slots_in(kSmallTableBytes, copy_bits)),
                                    slots_in(halves ? half_bytes() : gpu_.shared_bytes_per_block, copy_bits));
    return {prime_up_to(slots), copy_bits, partition_bits};
  }

  static u32 slots_in(u32 bytes, u32 copy_bits) {
    // Two slots are left for key 0 and for rounding.
    const u32 room =
        (bytes - SharedGroupsShape<T>::kSpareBytes) / SharedGroupsShape<T>::slot_bytes(copy_bits) - 2;
    return std::min(room, 0xffffU);
  }

  static u32 prime_up_to(u32 maximum) {
    for (u32 divisor = 2; divisor * divisor <= maximum; ++divisor) {
      if (maximum % divisor == 0) return prime_up_to(maximum - 1);
    }
    return maximum;
  }

  GpuLimits gpu_;
  Kernel<SharedGroupArguments<Source>> kernel_;
};

}  // namespace opsweep
