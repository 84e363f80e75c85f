#pragma once

#include <algorithm>

#include "operators/common/partitioner/partitioner.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/spilling/arguments.hpp"
#include "operators/join/spilling/spill_rounds.hpp"
#include "operators/join/spilling/spill_sizes.hpp"

namespace opsweep {

/// A hybrid hash join for inputs that do not fit GPU memory. A first pass, which is left to subclasses,
/// partitions both sides chunk by chunk. The first partitions are joined at once through a table that takes
/// the GPU memory that is left; the others wait in pinned memory, and use that table in later rounds.
template <class Table>
class SpilledJoin : public GpuJoin<typename Table::Key> {
 protected:
  using T = typename Table::Key;

  struct Side {
    Side(Workspace& workspace, std::string name, u32 partitions)
        : role(std::move(name)),
          rows(workspace.input(role).rows),
          chunk_rows(std::max<u64>(workspace.input(role).transfer_rows, 1)),
          chunks(ceil_div(rows, chunk_rows)),
          spill(workspace.allocate_fetchable_spill<Pair<T>>(spill_name(), rows,
                                                            std::max(chunk_rows / 3, kPageRows))),
          directory(workspace.allocate_spill<u64>(chunks * (partitions + 1))) {}

    [[nodiscard]] std::string spill_name() const { return role + " spill"; }

    [[nodiscard]] bool is_build() const { return role == "build"; }

    std::string role;
    u64 rows;
    u64 chunk_rows;
    u64 chunks;
    Workspace::Spill<Pair<T>> spill;
    Workspace::Spill<u64> directory;
  };

  SpilledJoin(const JoinJob& job, bool partitioner_scrambles)
      : GpuJoin<T>(job),
        rows_output_(partitioner_scrambles ? this->output_for_scrambled_keys() : this->output()),
        kind_(job.kind()),
        seen_(job.workspace.allocate_spill<u8>(kind_ != JoinKind::inner ? job.probe_rows() : 0).for_gpu),
        radix_(spill_radix<T>(job.build_rows(), spill_capacity<Table>(job))),
        build_side_(job.workspace, "build", radix_.partitions()),
        probe_side_(job.workspace, "probe", radix_.partitions()),
        max_blocks_(job.workspace.gpu().multiprocessors * 8),
        build_(job.workspace.kernel<SegmentArguments<Table>>(
            "join_spill", entry_for<T>(std::string("build_") + Table::kName))),
        probe_(job.workspace.kernel<SegmentArguments<Table>>("join_spill",
                                                             entry_for<T>(job.kernel_name(Table::kName)))) {}

  /// The last thing that a subclass's constructor does.
  void take_remaining_memory(const JoinJob& job) {
    const u64 rows = std::max<u64>(job.build_rows(), 1);
    const u64 capacity = std::min({rows, spill_capacity<Table>(job), ListTable<T>::kMaxRows});
    // Hashing varies the partitions' sizes a little, and the kept ones should still fit.
    u64 kept =
        capacity == rows ? radix_.partitions() : radix_.partitions() * (capacity - capacity / 64) / rows;
    // If they do not, probe rows are joined twice, which only an inner join can ignore.
    if (kind_ != JoinKind::inner) kept = 0;
    policy_ = {radix_.partitions(), static_cast<u32>(kept), capacity};
    table_.emplace(job, "table", spill_table_size(capacity), capacity);

    job.workspace.note("radix_bits", radix_.bits);
    job.workspace.note("kept_partitions", kept);
  }

  /// Partitions a side into its spill, joining the kept rows on the way.
  virtual void first_pass(Run& run, const Side& side) = 0;

  /// Builds or probes with a segment of `rows`: the given one, or the kept one of a split made on the GPU.
  void take(Run& run, const Side& side, LaunchablePtr<const Pair<T>> rows, RowRange segment,
            LaunchablePtr<const SpillPolicy::Split> split = {}) const {
    const SegmentArguments<Table> arguments{table_->view(), rows, segment, split, rows_output_};
    if (side.is_build()) return build_.launch(run.stream(), {max_blocks_, kSegmentBlock}, arguments);
    look_up(run, arguments);
  }

  [[nodiscard]] const Radix<T>& radix() const { return radix_; }
  [[nodiscard]] const SpillPolicy& policy() const { return policy_; }

 private:
  /// Copies the rows back first. Kernels that read so many scattered segments in place got half the link.
  template <class Take>
  void fetch(Run& run, const Side& side, std::span<const RowRange> segments, Take take_rows) const {
    run.fetch(side.spill_name(), segments, [&](const Chunk& piece) { take_rows(piece.column<Pair<T>>(0)); });
  }

  void look_up(Run& run, SegmentArguments<Table> arguments) const {
    arguments.output = table_->with_hits(arguments.output);
    probe_.launch(run.stream(), {max_blocks_, kSegmentBlock}, arguments);
    this->write_long_lists(run.stream(), arguments.output);
  }

  void run(Run& run) final {
    run.phase("partition");
    this->clear_output(run);
    table_->clear(run.stream());
    first_pass(run, build_side_);
    table_->finish_building(run.stream());
    first_pass(run, probe_side_);
    run.phase("join");
    run.stream().synchronize();

    const auto rounds =
        plan_spill_rounds({build_side_.directory.for_cpu, radix_.partitions()},
                          {probe_side_.directory.for_cpu, radix_.partitions()}, policy_.capacity, kind_);
    for (const SpillRound& round : rounds) {
      table_->clear(run.stream());
      fetch(run, build_side_, round.build, [&](LaunchableSpan<const Pair<T>> rows) {
        take(run, build_side_, rows.data(), {0, rows.size()});
      });
      table_->finish_building(run.stream());
      JoinOutput<T> output = rows_output_;
      output.round = {round.is_first, round.is_last, address_of(seen_)};
      fetch(run, probe_side_, round.probe, [&](LaunchableSpan<const Pair<T>> rows) {
        look_up(run, {table_->view(), rows.data(), {0, rows.size()}, {}, output});
        if (!seen_.empty()) output.round.seen += rows.size();
      });
      if (kind_ != JoinKind::full) continue;
      fetch(run, build_side_, round.build, [&](LaunchableSpan<const Pair<T>> rows) {
        look_up(run, {table_->view(), rows.data(), {0, rows.size()}, {}, output.for_build_rows()});
      });
    }
    run.details["spill_rounds"] = std::to_string(rounds.size());
  }

  JoinOutput<T> rows_output_;
  JoinKind kind_;
  LaunchableSpan<u8> seen_;
  Radix<T> radix_;
  Side build_side_;
  Side probe_side_;
  u32 max_blocks_;
  Kernel<SegmentArguments<Table>> build_;
  Kernel<SegmentArguments<Table>> probe_;
  SpillPolicy policy_;
  std::optional<GpuTable<Table>> table_;
};

}  // namespace opsweep
