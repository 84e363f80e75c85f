// The variant radix, which partitions both sides and joins each pair of partitions in shared memory.
#include <algorithm>

#include "operators/common/partitioner/partitioner.hpp"
#include "operators/join/one_table/few_keys.hpp"
#include "operators/join/shared_memory/partition_join.hpp"
#include "operators/join/wide/variants.hpp"

namespace opsweep {
namespace {

template <class Table>
class RadixJoin final : public GpuJoin<typename Table::Key> {
  using T = typename Table::Key;
  static constexpr auto kWithGaps = PartitionLayout::with_gaps;

 public:
  /// If a sample finds no more than `few_keys` build keys, it partitions nothing and uses one table.
  RadixJoin(const JoinJob& job, u64 few_keys) : RadixJoin(job, few_keys, plan_radix_join<T>(job)) {}

  RadixJoin(const JoinJob& job, u64 few_keys, const PartitionPlan& plan)
      : GpuJoin<T>(job),
        build_rows_(job.workspace.whole_input("build").rows),
        probe_rows_at_once_(probe_rows_at_once(job)),
        intermediate_(Partitioner<T>::allocate_intermediate(
            job.workspace, plan, std::max(build_rows_, probe_rows_at_once_), kWithGaps)),
        build_(partitioner_for(build_rows_, job.workspace, plan)),
        probe_(partitioner_for(probe_rows_at_once_, job.workspace, plan)),
        join_(job, plan_shared_join<T>(job, plan.bits), few_keys != 0 ? kMaxEstimatorBytes : 0) {
    plan.note(job.workspace);
    if (few_keys != 0 && join_.table() != nullptr) few_keys_.emplace(job, *join_.table(), few_keys);
  }

  void run(Run& run) override {
    run.phase(few_keys_ ? "estimate" : "partition");
    const ColumnRows<T> build = rows_of<T>(run.whole_input("build"));
    if (few_keys_) few_keys_->start_sample(run.stream(), build);
    // It keeps the GPU busy while the CPU waits for the sample.
    build_.count(run.stream(), build);
    has_partitioned_ =
        !few_keys_ || !few_keys_->try_to_join(run, build.rows, [&](const OneTable<Table>& table) {
          this->clear_output(run);
          run.for_each_chunk("probe", [&](const Chunk& chunk) {
            table.probe(run.stream(), rows_of<T>(chunk), this->output());
            this->write_long_lists(run.stream(), this->output());
          });
          table.finish(run, this->output());
        });
    if (has_partitioned_) return join_partitions(run, build);
    run.details["algorithm"] = "linear_probing";
  }

  [[nodiscard]] Figures figures(double /*ms*/) const override {
    if (!has_partitioned_) return {};
    return {
        {"repeated_passes", build_.repeated_passes(build_rows_) + probe_.repeated_passes(last_probe_rows_)}};
  }

 private:
  void join_partitions(Run& run, const ColumnRows<T>& build) {
    run.phase("partition");
    this->clear_output(run);
    build_.scatter(run.stream(), build);
    join_.start(run.stream(), build_.output());
    const JoinOutput<T> output = this->output_for_scrambled_keys();
    for_each_slice<T>(run, "probe", probe_rows_at_once_, [&](const ColumnRows<T>& probe) {
      run.phase("partition");
      probe_.count(run.stream(), probe);
      probe_.scatter(run.stream(), probe);
      last_probe_rows_ = probe.rows;
      run.phase("join");
      if (join_.probe(run, probe_.output(), probe.rows, output)) this->write_long_lists(run.stream(), output);
      return true;
    });
    join_.finish(run, output);
  }

  Partitioner<T> partitioner_for(u64 rows, Workspace& workspace, const PartitionPlan& plan) const {
    return {workspace, plan,          Radix<T>::of_hash(plan.bits),
            kWithGaps, intermediate_, Partitioner<T>::allocate_output(workspace, "scratch", rows, kWithGaps)};
  }

  u64 build_rows_;
  u64 probe_rows_at_once_;
  u64 last_probe_rows_ = 0;
  LaunchableSpan<Pair<T>> intermediate_;
  Partitioner<T> build_;
  Partitioner<T> probe_;
  PartitionJoin<Table, PartitionedRows<T>> join_;
  std::optional<FewKeys<Table>> few_keys_;
  bool has_partitioned_ = false;
};

}  // namespace

std::unique_ptr<Workload> make_radix_join(const Job& job) {
  return is_wide(job.settings) ? make_wide_radix_join(job, materialise_setting(job))
                               : make_sampling_join(job, 0);
}

std::unique_ptr<Workload> make_sampling_join(const Job& job, u64 max_keys) {
  return make_with_hash_table<RadixJoin>(job, max_keys);
}

}  // namespace opsweep
