#pragma once

#include <bit>
#include <numeric>
#include <vector>

#include "operators/common/mailbox/outbox.hpp"
#include "operators/common/mailbox/spill_directory.hpp"
#include "operators/group_by/hash_tables.hpp"

namespace opsweep {

/// Groups an input whose groups do not fit GPU memory. It partitions one piece after another into pinned
/// memory, and then groups a few partitions of all pieces in each round. In both passes the link works both
/// ways at once.
template <class T>
class SpilledGroups {
  static constexpr const char* kSpill = "spill";

 public:
  explicit SpilledGroups(const Job& job)
      : piece_rows_(piece_rows_for(job)),
        round_size_(slots_for_any_groups(piece_rows_)),
        radix_(Radix<T>::of_hash(bits_for(job))),
        spill_(
            job.workspace.allocate_fetchable_spill<Pair<T>>(kSpill, job.input().rows(), piece_rows_).for_gpu),
        landed_keys_(job.workspace, job.workspace.input("input"), piece_rows_),
        directory_(job.workspace, max_pieces(job.workspace.input("input")) * entries_per_piece()),
        pieces_(job.workspace, {Outbox::Column(spill_)}, piece_rows_),
        add_spilled_(
            job.workspace.kernel<SpilledGroupArguments<T>>("group_by_global", entry_for<T>("spilled"))) {
    const PartitionPlan plan =
        plan_partitioning<T>(radix_.bits, {.passes = 1}, usable_limits(job.settings, job.workspace.gpu()));
    for (u32 slot = 0; slot < Outbox::kSlots; ++slot) {
      partitioners_.emplace_back(job.workspace, plan, radix_, PartitionLayout::dense,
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
    const SpillDirectory directory = spill(run);
    run.phase("group");
    global.clear_counters(run.stream());
    rounds_ = 0;
    for (u32 first = 0, end = 0; first < directory.partitions; first = end) {
      end = directory.end_of_round(first, piece_rows_);
      group_round(run, global, directory, {first_hash(first), first_hash(end) - 1});
    }
    if (groups_) groups_->finish(run.stream(), global.output().groups);
    run.details["spill_rounds"] = std::to_string(rounds_);
  }

 private:
  /// The buffers of both passes take about half of the budget.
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

  SpillDirectory spill(Run& run) {
    u64 pieces = 0;
    for_each_slice<T>(run, "input", piece_rows_, [&](const ColumnRows<T>& piece) {
      const ColumnRows<T> rows = landed_keys_(run.stream(), piece);
      pieces_.send(run.stream(), [&](u32 slot) {
        partitioners_[slot].count(run.stream(), rows);
        partitioners_[slot].scatter(run.stream(), rows);
        const LaunchableSpan<const u64> offsets = partitioners_[slot].output().offsets;
        directory_.post(run.stream(), offsets, pieces++ * entries_per_piece());
        return offsets.subspan(radix_.partitions()).data();
      });
      return true;
    });
    pieces_.finish(run.stream());
    run.stream().synchronize();
    const std::span<u64> positions = directory_.wait().first(pieces * entries_per_piece());
    for (u64 entry = entries_per_piece(); entry < positions.size(); ++entry)
      positions[entry] += positions[entry - entry % entries_per_piece() - 1];
    return {positions, radix_.partitions()};
  }

  /// If the groups turn out too many, each half of the hashes gets a round.
  void group_round(Run& run, const GlobalGroupTable<T>& global, const SpillDirectory& directory,
                   HashRange<T> hashes) {
    constexpr u64 kMaxProbes = 128;
    const Stream& stream = run.stream();
    const auto first = static_cast<u32>(hashes.min >> unused_hash_bits());
    const auto end = static_cast<u32>(hashes.max >> unused_hash_bits()) + 1;
    const u64 rows = directory.rows(first, end);
    if (rows == 0) return;
    ++rounds_;
    const bool may_overflow = rows > piece_rows_;
    const GlobalGroups<T> table =
        global.cleared(stream, std::min(round_size_, 2 * rows + 2), may_overflow ? kMaxProbes : round_size_);
    run.fetch(kSpill, directory.segments(first, end), [&](const Chunk& chunk) {
      const auto blocks =
          static_cast<u32>(ceil_div<u64>(chunk.rows, kGlobalGroupThreads * kGroupRowsPerThread<T>));
      add_spilled_.launch(stream, {blocks, kGlobalGroupThreads}, {chunk.column<Pair<T>>(0), hashes, table});
    });
    if (may_overflow) global.post_overflow(stream);
    if (!may_overflow || !global.has_overflowed()) return collect(stream, global, table);
    global.forget_overflow(stream);
    const Bits<T> middle = std::midpoint(hashes.min, hashes.max);
    group_round(run, global, directory, {hashes.min, middle});
    group_round(run, global, directory, {middle + 1, hashes.max});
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
  LandedKeys<T> landed_keys_;
  Mailbox<u64> directory_;
  Outbox pieces_;
  std::vector<Partitioner<T>> partitioners_;  ///< One for each slot of `pieces_`.
  std::optional<Outbox> groups_;              ///< For an output on the host.
  Kernel<SpilledGroupArguments<T>> add_spilled_;
  u64 rounds_ = 0;
};

}  // namespace opsweep
