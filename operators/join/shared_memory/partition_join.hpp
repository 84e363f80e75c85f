#pragma once

#include <optional>
#include <utility>

#include "operators/common/partitioner/partition_passes.hpp"
#include "operators/join/shared_memory/crowded_partitions.hpp"
#include "operators/join/shared_memory/shared_join_kernel.hpp"

namespace opsweep {

/// A longer probe side is taken in parts, which bounds the scratch memory at little cost.
inline u64 probe_rows_at_once(const JoinJob& job) {
  return std::min(job.workspace.input("probe").chunk_rows, u64{1} << 30);
}

/// Joins the partitions of a build side with those of each part of the probe side.
template <class Table, class Source>
class PartitionJoin {
  using Output = OutputFor<Source>;

 public:
  /// It takes its memory last, but for `later_bytes`.
  PartitionJoin(const JoinJob& job, const SharedJoinPlan& plan, u64 later_bytes = 0)
      : is_full_(job.kind() == JoinKind::full),
        build_rows_(job.build_rows()),
        join_(job, plan, output_room(build_rows_, PartitionLayout::with_gaps),
              output_room(probe_rows_at_once(job), PartitionLayout::with_gaps)) {
    if (CrowdedPartitions<Table, Source>::have_room(job, plan.table.partition_bits, later_bytes))
      crowded_.emplace(job, plan);
  }

  /// The table of the crowded partitions, if there is one.
  [[nodiscard]] const GpuTable<Table>* table() const { return crowded_ ? &crowded_->table() : nullptr; }

  void start(const Stream& stream, const Source& build) {
    if (crowded_) crowded_->find(stream, build);
    build_ = build;
    others_ = crowded_ ? crowded_->others(build) : build;
    has_built_ = false;
    join_.start(stream);
  }

  /// Says whether it may have left long lists to write.
  bool probe(Run& run, const Source& probe, u64 rows, const Output& output) {
    join_.launch(run.stream(), others_, probe, build_rows_ + rows, output);
    return crowded_ && probe_crowded(run, probe, rows, output);
  }

  void finish(Run& run, const Output& output) {
    join_.finish(run.stream(), others_, output);
    if (is_full_ && crowded_) probe_crowded(run, build_, build_rows_, output.for_build_rows());
  }

 private:
  bool probe_crowded(Run& run, const Source& source, u64 rows, const Output& output) {
    // By now the GPU has work enough to hide the wait for what `find` has found.
    if (!std::exchange(has_built_, true)) crowded_->build(run, build_, build_rows_);
    return crowded_->probe(run.stream(), source, rows, output);
  }

  bool is_full_;
  u64 build_rows_;
  SharedJoinKernel<Source> join_;
  std::optional<CrowdedPartitions<Table, Source>> crowded_;
  Source build_{};
  Source others_{};
  bool has_built_ = false;
};

}  // namespace opsweep
