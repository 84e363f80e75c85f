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
        is_full_(job.kind() == JoinKind::full),
        max_blocks_(job.workspace.gpu().multiprocessors * 64),
        build_(room_to_sort(job.workspace, job.workspace.whole_input("build").rows)),
        // A full join looks its build rows up among all probe rows.
        probe_(room_to_sort(
            job.workspace,
            (is_full_ ? job.workspace.whole_input("probe") : job.workspace.input("probe")).chunk_rows)),
        running_sums_(job.workspace.allocate<u64>(
            "scratch", job.folds() && has_pairs(job.kind()) ? job.build_rows() : 0)),
        scratch_(job.workspace.allocate<std::byte>("scratch", scratch_bytes())),
        windows_(job.workspace.allocate_on_device<RowRange>(
            tiles_in(std::max(job.workspace.input("probe").chunk_rows, is_full_ ? job.build_rows() : 0)))),
        bound_windows_(kernel_named(job, "bound_windows")),
        find_(kernel_named(job, job.kernel_name("unique"))),
        merge_(has_pairs(job.kind()) ? kernel_named(job, job.kernel_name()) : find_) {}

  void run(Run& run) override {
    run.phase(sorts_ ? "sort" : "merge");
    this->clear_output(run);
    const ColumnRows<T> build = sorted(run, run.whole_input("build"), build_);
    if (!running_sums_.empty())
      cub_running_sums<T>(run.stream(), {build.payloads, build.rows}, running_sums_.data(), scratch_);
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      if (sorts_) run.phase("sort");
      const ColumnRows<T> probe = sorted(run, chunk, probe_);
      if (sorts_) run.phase("merge");
      launch(merge_, run.stream(), {build, running_sums_.data(), probe, windows_.data(), this->output()});
      this->write_long_lists(run.stream(), this->output());
      if (is_full_)
        launch(find_, run.stream(), {probe, {}, build, windows_.data(), this->output().for_build_rows()});
    });
  }

 private:
  static Kernel<MergeArguments<T>> kernel_named(const JoinJob& job, const std::string& name) {
    return job.workspace.kernel<MergeArguments<T>>("join_merge", entry_for<T>(name));
  }

  void launch(const Kernel<MergeArguments<T>>& kernel, const Stream& stream,
              const MergeArguments<T>& arguments) const {
    const u64 tiles = tiles_in(arguments.probe.rows);
    if (tiles == 0) return;
    bound_windows_.launch(stream, {static_cast<u32>(ceil_div<u64>(2 * tiles, kMergeThreads)), kMergeThreads},
                          arguments);
    kernel.launch(stream, {static_cast<u32>(std::min(tiles, max_blocks_)), kMergeThreads}, arguments);
  }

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
  bool is_full_;
  u64 max_blocks_;
  OutputColumns<T> build_;
  OutputColumns<T> probe_;
  LaunchableSpan<u64> running_sums_;
  LaunchableSpan<std::byte> scratch_;
  LaunchableSpan<RowRange> windows_;
  Kernel<MergeArguments<T>> bound_windows_;
  Kernel<MergeArguments<T>> find_;  ///< It stops at the first partner.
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
