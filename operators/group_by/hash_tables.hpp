// The host's side of the two tables: their sizes, and the launches that fill them.
#pragma once

#include <algorithm>

#include "harness/memory/copy.hpp"
#include "operators/common/mailbox/mailbox.hpp"
#include "operators/common/partitioner/partitioner.hpp"
#include "operators/group_by/arguments.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {

/// The size of a global table that has room for a group a row.
constexpr u64 slots_for_any_groups(u64 rows) { return table_size_above(rows * 3 / 2); }

/// The memory for tables in global memory, and the output. A run clears and uses only as much as it expects
/// to need.
template <class T>
class GlobalGroupTable {
 public:
  GlobalGroupTable(const Job& job, u64 slots)
      : slots_(job.workspace.allocate<GroupSlot<T>>("table", slots)),
        counters_(job.workspace.allocate_on_device<u64>(2)),
        output_(allocate_groups<T>(job, counters_.data())),
        overflowed_(job.workspace, 1),
        collect_(job.workspace.kernel<CollectArguments<T>>("group_by_global", entry_for<T>("collect"))) {}

  /// Has `add_rows(table)` queue the work, and then writes the table's groups to the output. If many more
  /// than `groups` arrive, it all starts again with a larger table. The memory must do for any input.
  template <class AddRows>
  void group(Run& run, u64 groups, AddRows add_rows) const {
    constexpr u64 kMinSlots = 1 << 16;
    constexpr u64 kMaxProbes = 128;
    for (u64 size = std::max(2 * groups, kMinSlots), attempt = 1;; size *= 8, ++attempt) {
      run.details["table_attempts"] = std::to_string(attempt);
      const bool holds_any_input = size >= max_size();
      clear_counters(run.stream());
      const GlobalGroups<T> table =
          cleared(run.stream(), std::min(size, max_size()), holds_any_input ? size : kMaxProbes);
      add_rows(table);
      if (!holds_any_input) post_overflow(run.stream());
      collect(run.stream(), table, output_);
      if (holds_any_input || !has_overflowed()) return;
    }
  }

  [[nodiscard]] u64 max_size() const { return slots_.size() - 1; }
  [[nodiscard]] const GroupOutput<T>& output() const { return output_; }

  /// Empties the output, and forgets any overflow.
  void clear_counters(const Stream& stream) const { fill(stream, counters_, 0); }

  /// An empty table, from the slot `first` on.
  [[nodiscard]] GlobalGroups<T> cleared(const Stream& stream, u64 size, u64 max_probes, u64 first = 0) const {
    const LaunchableSpan<GroupSlot<T>> slots = slots_.subspan(first, size + 1);
    fill(stream, slots, 0);
    return {{address_of(slots), size}, max_probes, counters_.subspan(1).data()};
  }

  void post_overflow(const Stream& stream) const { overflowed_.post(stream, counters_.subspan(1)); }
  /// Waits for `post_overflow`.
  [[nodiscard]] bool has_overflowed() const { return overflowed_.wait().front() != 0; }
  void forget_overflow(const Stream& stream) const { fill(stream, counters_.subspan(1), 0); }

  void collect(const Stream& stream, const GlobalGroups<T>& table, const GroupOutput<T>& output) const {
    const u64 blocks = table.table.size / (kGlobalGroupThreads * kCollectedSlotsPerThread) + 1;
    collect_.launch(stream, {static_cast<u32>(blocks), kGlobalGroupThreads}, {table, output});
  }

 private:
  LaunchableSpan<GroupSlot<T>> slots_;
  LaunchableSpan<u64> counters_;  ///< The groups written, and whether the table overflowed.
  GroupOutput<T> output_;
  Mailbox<u64> overflowed_;
  Kernel<CollectArguments<T>> collect_;
};

/// Whether kernels may have the input's next rows wait in L2. Those from across the link would come twice.
inline bool may_prefetch(const Job& job) { return !job.workspace.input("input").is_read_over_link(); }

constexpr u64 kAnyGroups = u64{1} << 48;

/// A table in each block's shared memory.
template <class Source>
class SharedGroupTables {
  using T = typename Source::Key;

 public:
  /// No table is laid out for more than `max_groups`.
  explicit SharedGroupTables(const Job& job, u64 max_groups = kAnyGroups)
      : max_groups_(max_groups),
        gpu_(usable_limits(job.settings, job.workspace.gpu())),
        may_prefetch_(may_prefetch(job)),
        kernel_(job.workspace.kernel<SharedGroupArguments<Source>>("group_by_shared",
                                                                   entry_for<T>(Source::kName))),
        filling_kernel_(std::is_same_v<Source, ColumnRows<T>>
                            ? job.workspace.kernel<SharedGroupArguments<Source>>(
                                  "group_by_shared", entry_for<T>("filling_columns"))
                            : kernel_) {}

  /// The groups that the largest table takes before searches grow long.
  [[nodiscard]] u64 comfortable_groups() const { return slots_in(gpu_.shared_bytes_per_block, 0) * 6 / 10; }
  /// The share of the rows that would find it full, if they lay evenly over so many groups.
  [[nodiscard]] double missed_share(u64 groups) const {
    const u32 held = SharedGroupsShape<T>{slots_in(gpu_.shared_bytes_per_block, 0), 0}.max_groups();
    return 1 - static_cast<double>(held) / static_cast<double>(std::max<u64>(groups, held));
  }
  [[nodiscard]] u32 max_blocks() const { return 2 * gpu_.multiprocessors; }

  /// `groups` is how many to expect in one partition.
  void add_rows(const Stream& stream, const Source& source, u64 rows, u32 partition_bits, u64 groups,
                const GlobalGroups<T>& global, const GroupOutput<T>& output) const {
    const u64 laid_out_groups = std::min(groups, max_groups_);
    const SharedGroupsShape<T> shape = shape_for(rows >> partition_bits, laid_out_groups);
    const u32 resident = shape.bytes() <= half_bytes() ? 2 : 1;
    const u32 threads = kSharedGroupThreads / resident;
    const u64 work = partition_bits != 0 ? u64{1} << partition_bits : rows / threads;
    const auto grid = static_cast<u32>(std::clamp<u64>(work, 1, resident * gpu_.multiprocessors));
    // Prefetching slows a plain stream of rows, and helps one that stalls for searches or drains.
    const bool prefetch = partition_bits != 0 || (may_prefetch_ && shape.slots < 8 * laid_out_groups);
    (groups > shape.max_groups() ? filling_kernel_ : kernel_)
        .launch(stream, {grid, threads, shape.bytes()}, {source, shape, prefetch, global, output});
  }

 private:
  /// What each of two blocks on a multiprocessor can have. The driver keeps a little for each.
  [[nodiscard]] u32 half_bytes() const { return gpu_.shared_bytes_per_block / 2 - 1024; }

  [[nodiscard]] SharedGroupsShape<T> shape_for(u64 rows, u64 groups) const {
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
    return {prime_up_to(slots), copy_bits};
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

  u64 max_groups_;
  GpuLimits gpu_;
  bool may_prefetch_;
  Kernel<SharedGroupArguments<Source>> kernel_;
  Kernel<SharedGroupArguments<Source>> filling_kernel_;
};

}  // namespace opsweep
