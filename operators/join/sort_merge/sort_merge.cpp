#include <algorithm>

#include "operators/common/partitioner/partitioner.hpp"
#include "operators/common/sort_cub.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/sort_merge/running_sums_cub.hpp"

namespace opsweep {
namespace {

template <class T>
class SortMergeJoin final : public GpuJoin<T> {
  static constexpr u32 kKeyBits = 8 * sizeof(T);
  static constexpr u32 kBlock = 256;

 public:
  explicit SortMergeJoin(const JoinJob& job)
      : GpuJoin<T>(job),
        max_blocks_(job.workspace.gpu().multiprocessors * 32),
        build_(allocate(job.workspace, job.workspace.whole_input("build").rows)),
        probe_(allocate(job.workspace, job.workspace.input("probe").chunk_rows)),
        running_sums_(job.workspace.allocate<u64>("scratch", job.folds() ? job.build_rows() : 0)),
        scratch_(job.workspace.allocate<std::byte>(
            "scratch",
            cub_sort_scratch_bytes<T>(std::max(build_.keys.size(), probe_.keys.size()), kKeyBits))),
        merge_(job.workspace.kernel<MergeArguments<T>>(
            "join_merge", entry_for<T>(job.folds() ? "sum_folded" : job.output_name()))) {}

  void run(Run& run) override {
    run.phase("sort");
    this->clear_output(run);
    const SortedBuild<T> build{sort(run, run.whole_input("build"), build_), running_sums_.data()};
    if (!running_sums_.empty())
      cub_running_sums<T>(run.stream(), build_.payloads, running_sums_.data(), scratch_);
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      run.phase("sort");
      const ColumnRows<T> probe = sort(run, chunk, probe_);
      run.phase("merge");
      const u32 grid =
          std::clamp<u64>(ceil_div<u64>(chunk.rows, kBlock * kMergeRowsPerThread), 1, max_blocks_);
      merge_.launch(run.stream(), {grid, kBlock}, {build, probe, this->output()});
    });
  }

 private:
  static SortedColumns<T> allocate(Workspace& workspace, u64 rows) {
    return {workspace.allocate<T>("scratch", rows), workspace.allocate<T>("scratch", rows)};
  }

  ColumnRows<T> sort(Run& run, const Chunk& chunk, const SortedColumns<T>& sorted) const {
    cub_sort(run.stream(), rows_of<T>(chunk), 0, kKeyBits, sorted, scratch_);
    return {sorted.keys.data(), sorted.payloads.data(), chunk.rows};
  }

  u32 max_blocks_;
  SortedColumns<T> build_;
  SortedColumns<T> probe_;
  LaunchableSpan<u64> running_sums_;
  LaunchableSpan<std::byte> scratch_;
  Kernel<MergeArguments<T>> merge_;
};

}  // namespace

std::unique_ptr<Workload> make_sort_merge_join(const Job& job) {
  return make_for_key_type<SortMergeJoin>(job);
}

}  // namespace opsweep
