#pragma once

#include <bit>
#include <numeric>
#include <vector>

#include "operators/common/mailbox/outbox.hpp"
#include "operators/group_by/hash_tables.hpp"

namespace opsweep {

/// Groups an input whose groups do not fit GPU memory. It partitions one piece after another into pinned
/// memory, and then groups a few partitions of all pieces in each round. In both passes the link works both
/// ways at once.
template <class T>
class SpilledGroups {
 public:
  explicit SpilledGroups(const Job& job)
      : piece_rows_(piece_rows_for(job)),
        round_size_(slots_for_any_groups(piece_rows_)),
        radix_(Radix<T>::of_hash(bits_for(job))),
        spill_(job.workspace.allocate_spill<Pair<T>>(job.input().rows()).for_gpu),
        directory_(job.workspace, max_pieces(job.workspace.input("input")) * entries_per_piece()),
        pieces_(job.workspace, {Outbox::Column(spill_)}, piece_rows_),
        add_spilled_(
            job.workspace.kernel<SpilledGroupArguments<T>>("group_by_global", entry_for<T>("spilled"))) {
    const PartitionPlan plan =
        plan_partitioning<T>(radix_.bits, {.passes = 1}, usable_limits(job.settings, job.workspace.gpu()));
    for (u32 slot = 0; slot < Outbox::kSlots; ++slot) {
      partitioners_.emplace_back(job.workspace, plan, radix_, Partitioner<T>::Layout::dense,
                                 LaunchableSpan<Pair<T>>(), pieces_.column<Pair<T>>(slot, 0));
    }
  }

  /// Comes once the output is allocated.
  void set_output(Workspace& workspace, const GroupOutput<T>& output) {
    if (workspace.is_on_host("output"))
      groups_.emplace(workspace, std::vector{Outbox::Column(output.keys), Outbox::Column(output.sums)},
                      round_size_ + 1);
  }

  /// All that the budget has left for the table, or else the least that will do.
  [[nodiscard]] u64 table_slots(const Job& job) const {
    const u64 left = device_bytes_beside_output(job);
    const u64 outbox = job.workspace.is_on_host("output")
                           ? Outbox::kSlots * (round_size_ + 1) * (sizeof(T) + sizeof(u64))
                           : 0;
    const u64 slots = (left - std::min(left, outbox)) / sizeof(GroupSlot<T>);
    return std::clamp(slots - std::min<u64>(slots, 2), round_size_,
                      std::max(round_size_, slots_for_any_groups(job.input().rows()))) |
           1;
  }

  void group(Run& run, const GlobalGroupTable<T>& global) {
    run.phase("partition");
    const std::vector<u64> rows = spill(run);
    run.phase("group");
    global.clear_counters(run.stream());
    rounds_ = 0;
    for (u32 first = 0, end = 0; first < rows.size(); first = end) {
      u64 taken = rows[end++];
      while (end < rows.size() && taken + rows[end] <= piece_rows_) taken += rows[end++];
      if (taken != 0) group_round(run.stream(), global, {first_hash(first), first_hash(end) - 1}, taken);
    }
    if (groups_) groups_->finish(run.stream(), global.output().groups);
    run.details["spill_rounds"] = std::to_string(rounds_);
  }

 private:
  /// The buffers of both passes take about a third of the budget.
  static u64 piece_rows_for(const Job& job) {
    const u64 affordable = device_bytes_beside_output(job) / (20 * sizeof(Pair<T>));
    const u64 rows = std::min(affordable, job.workspace.input("input").transfer_rows);
    return std::max(kPageRows, rows - rows % kChunkRowMultiple);
  }

  /// Enough partitions that whole ones fill a round well, if one pass can make so many.
  [[nodiscard]] u32 bits_for(const Job& job) const {
    const u32 widest = widest_pass<T>({}, usable_limits(job.settings, job.workspace.gpu()));
    return std::min<u32>(widest, std::max<u32>(std::bit_width(job.input().rows() / piece_rows_) + 2, 5));
  }

  [[nodiscard]] u64 max_pieces(const FeedShape& input) const {
    return input.chunks() * ceil_div(input.chunk_rows, piece_rows_);
  }
  [[nodiscard]] u32 entries_per_piece() const { return radix_.partitions() + 1; }
  [[nodiscard]] u32 unused_hash_bits() const { return 8 * sizeof(T) - radix_.bits; }
  [[nodiscard]] Bits<T> first_hash(u32 partition) const { return Bits<T>{partition} << unused_hash_bits(); }

  /// Leaves the directory with each partition's position in each piece, and gives the partitions' rows.
  std::vector<u64> spill(Run& run) {
    piece_count_ = 0;
    for_each_slice<T>(run, "input", piece_rows_, [&](const ColumnRows<T>& rows) {
      pieces_.send(run.stream(), [&](u32 slot) {
        partitioners_[slot].count(run.stream(), rows);
        partitioners_[slot].scatter(run.stream(), rows);
        const LaunchableSpan<const u64> offsets = partitioners_[slot].output().offsets;
        directory_.post(run.stream(), offsets, piece_count_++ * entries_per_piece());
        return offsets.subspan(radix_.partitions()).data();
      });
      return true;
    });
    pieces_.finish(run.stream());
    const std::span<u64> directory = directory_.wait();
    std::vector<u64> rows(radix_.partitions());
    for (u64 piece = 0, first_row = 0; piece < piece_count_; ++piece) {
      const std::span<u64> entries = directory.subspan(piece * entries_per_piece(), entries_per_piece());
      for (u32 partition = 0; partition < rows.size(); ++partition)
        rows[partition] += entries[partition + 1] - entries[partition];
      for (u64& entry : entries) entry += first_row;
      first_row = entries.back();
    }
    return rows;
  }

  /// The partitions that `hashes` lie in have `rows` rows. If their groups turn out too many, each half of
  /// the hashes gets a round.
  void group_round(const Stream& stream, const GlobalGroupTable<T>& global, HashRange<T> hashes, u64 rows) {
    constexpr u64 kMaxProbes = 128;
    constexpr u64 kMinBlocks = 256;
    ++rounds_;
    const bool may_overflow = rows > piece_rows_;
    const GlobalGroups<T> table =
        global.cleared(stream, std::min(round_size_, 2 * rows + 2), may_overflow ? kMaxProbes : round_size_);
    const auto first = static_cast<u32>(hashes.min >> unused_hash_bits());
    const auto end = static_cast<u32>(hashes.max >> unused_hash_bits()) + 1;
    const auto blocks_per_piece = static_cast<u32>(ceil_div(kMinBlocks, piece_count_));
    add_spilled_.launch(stream, {static_cast<u32>(piece_count_ * blocks_per_piece), kGlobalGroupThreads},
                        {spill_.data(), directory_.for_gpu().subspan(first).data(), end - first,
                         entries_per_piece(), blocks_per_piece, hashes, table});
    if (may_overflow) global.post_overflow(stream);
    if (!may_overflow || !global.has_overflowed()) return collect(stream, global, table);
    global.forget_overflow(stream);
    const Bits<T> middle = std::midpoint(hashes.min, hashes.max);
    group_round(stream, global, {hashes.min, middle}, rows);
    group_round(stream, global, {middle + 1, hashes.max}, rows);
  }

  void collect(const Stream& stream, const GlobalGroupTable<T>& global, const GlobalGroups<T>& table) {
    if (!groups_) return global.collect(stream, table, global.output());
    groups_->send(stream, [&](u32 slot) {
      global.clear_counters(stream);
      global.collect(stream, table,
                     {groups_->column<T>(slot, 0), groups_->column<u64>(slot, 1), global.output().groups});
      return global.output().groups;
    });
  }

  u64 piece_rows_;
  u64 round_size_;  ///< Of a round's table.
  Radix<T> radix_;
  LaunchableSpan<Pair<T>> spill_;
  Mailbox<u64> directory_;
  Outbox pieces_;
  std::vector<Partitioner<T>> partitioners_;  ///< One for each slot of `pieces_`.
  std::optional<Outbox> groups_;              ///< For an output on the host.
  Kernel<SpilledGroupArguments<T>> add_spilled_;
  u64 piece_count_ = 0;
  u64 rounds_ = 0;
};

}  // namespace opsweep
