// The joins of sorted sides: merge takes them as they come, and sort_merge sorts them first.
#include <algorithm>

#include "operators/common/slices.hpp"
#include "operators/common/sort_cub.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/sort_merge/arguments.hpp"
#include "operators/join/sort_merge/running_sums_cub.hpp"

namespace opsweep {
namespace {

template <class T>
class MergeJoin final : public GpuJoin<T> {
 public:
  explicit MergeJoin(const JoinJob& job)
      : GpuJoin<T>(job),
        sorts_(job.settings.variant().name == "sort_merge"),
        max_blocks_(job.workspace.gpu().multiprocessors * 64),
        build_(room_to_sort(job.workspace, job.workspace.whole_input("build").rows)),
        probe_(room_to_sort(job.workspace, job.workspace.input("probe").chunk_rows)),
        running_sums_(job.workspace.allocate<u64>("scratch", job.folds() ? job.build_rows() : 0)),
        scratch_(job.workspace.allocate<std::byte>("scratch", scratch_bytes())),
        windows_(
            job.workspace.allocate_on_device<RowRange>(tiles_in(job.workspace.input("probe").chunk_rows))),
        bound_windows_(job.workspace.kernel<MergeArguments<T>>("join_merge", entry_for<T>("bound_windows"))),
        merge_(job.workspace.kernel<MergeArguments<T>>("join_merge", entry_for<T>(job.kernel_name()))) {}

  void run(Run& run) override {
    run.phase(sorts_ ? "sort" : "merge");
    this->clear_output(run);
    const ColumnRows<T> build = sorted(run, run.whole_input("build"), build_);
    if (!running_sums_.empty())
      cub_running_sums<T>(run.stream(), {build.payloads, build.rows}, running_sums_.data(), scratch_);
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      if (chunk.rows == 0) return;
      if (sorts_) run.phase("sort");
      const ColumnRows<T> probe = sorted(run, chunk, probe_);
      if (sorts_) run.phase("merge");
      const MergeArguments<T> arguments{build, running_sums_.data(), probe, windows_.data(), this->output()};
      const u64 tiles = tiles_in(chunk.rows);
      bound_windows_.launch(run.stream(),
                            {static_cast<u32>(ceil_div<u64>(2 * tiles, kMergeThreads)), kMergeThreads},
                            arguments);
      merge_.launch(run.stream(), {static_cast<u32>(std::min(tiles, max_blocks_)), kMergeThreads}, arguments);
      this->write_long_lists(run.stream(), this->output());
    });
  }

 private:
  static u64 tiles_in(u64 rows) { return ceil_div<u64>(rows, kMergeTileRows<T>); }

  OutputColumns<T> room_to_sort(Workspace& workspace, u64 rows) const {
    return {workspace.allocate<T>("scratch", sorts_ ? rows : 0),
            workspace.allocate<T>("scratch", sorts_ ? rows : 0)};
  }

  [[nodiscard]] u64 scratch_bytes() const {
    if (sorts_) return cub_sort_scratch_bytes<T>(std::max(build_.keys.size(), probe_.keys.size()));
    return running_sums_.empty() ? 0 : cub_running_sums_scratch_bytes(running_sums_.size());
  }

  ColumnRows<T> sorted(Run& run, const Chunk& chunk, const OutputColumns<T>& room) const {
    if (!sorts_) return rows_of<T>(chunk);
    CubSort<T>::sort(run.stream(), rows_of<T>(chunk), room, scratch_);
    return room.first(chunk.rows);
  }

  bool sorts_;
  u64 max_blocks_;
  OutputColumns<T> build_;
  OutputColumns<T> probe_;
  LaunchableSpan<u64> running_sums_;
  LaunchableSpan<std::byte> scratch_;
  LaunchableSpan<RowRange> windows_;
  Kernel<MergeArguments<T>> bound_windows_;
  Kernel<MergeArguments<T>> merge_;
};

}  // namespace

std::unique_ptr<Workload> make_sort_merge_join(const Job& job) { return make_for_key_type<MergeJoin>(job); }

std::unique_ptr<Workload> make_merge_join(const Job& job) {
  for (const Relation& side : job.inputs) {
    if (!side.column("key").statistics.value().is_sorted)
      throw Unsupported(
          fmt::format("merge needs ascending keys, and those of {} are not; use sort_merge", side.name));
  }
  return make_for_key_type<MergeJoin>(job);
}

}  // namespace opsweep
