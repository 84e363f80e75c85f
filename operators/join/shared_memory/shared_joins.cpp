// The joins through tables in shared memory: shared_memory as the inputs come, and radix after partitioning.
#include <algorithm>

#include "operators/common/partitioner/partitioner.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/shared_memory/shared_plan.hpp"

namespace opsweep {
namespace {

template <class Source>
class SharedJoinKernel {
  using T = typename Source::Key;

 public:
  SharedJoinKernel(const JoinJob& job, u32 partition_bits)
      : plan_(plan_shared_join<T>(job, partition_bits)),
        grid_(job.settings.optional_integer("grid")),
        kernel_(job.workspace.kernel<SharedJoinArguments<Source>>(
            "join_shared",
            entry_for<T>(fmt::format("{}_{}_{}", job.output_name(),
                                     job.build_keys().is_unique ? "unique" : "duplicates", Source::kName)))) {
  }

  /// `rows` is how many there are to share out among the blocks.
  void launch(const Stream& stream, const Source& build, const Source& probe, u64 rows,
              const JoinOutput<T>& output) const {
    LaunchShape shape = plan_.shape;
    shape.grid = grid_.value_or(std::clamp<u64>(ceil_div<u64>(rows, shape.block), 1, shape.grid));
    kernel_.launch(stream, shape, {build, probe, plan_.table, output});
  }

 private:
  SharedJoinPlan plan_;
  std::optional<i64> grid_;
  Kernel<SharedJoinArguments<Source>> kernel_;
};

template <class T>
class SharedMemoryJoin final : public GpuJoin<T> {
 public:
  explicit SharedMemoryJoin(const JoinJob& job) : GpuJoin<T>(job), join_(job, 0) {
    const u64 max_rows = kMaxSharedRounds * plan_shared_join<T>(job, 0).rows_per_round;
    if (job.build_rows() > max_rows) {
      throw Unsupported(fmt::format("shared_memory takes at most {} build rows here; use radix", max_rows));
    }
    job.workspace.whole_input("build");
  }

  void run(Run& run) override {
    run.phase("join");
    this->clear_output(run);
    const ColumnRows<T> build = rows_of<T>(run.whole_input("build"));
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      join_.launch(run.stream(), build, rows_of<T>(chunk), chunk.rows, this->output());
    });
  }

 private:
  SharedJoinKernel<ColumnRows<T>> join_;
};

template <class T>
class RadixJoin final : public GpuJoin<T> {
  static constexpr auto kWithGaps = Partitioner<T>::Layout::with_gaps;
  // A longer probe side is taken in parts, which bounds the scratch memory at little cost.
  static constexpr u64 kMaxProbeRowsAtOnce = u64{1} << 30;

 public:
  explicit RadixJoin(const JoinJob& job) : RadixJoin(job, plan_for(job)) {}

  RadixJoin(const JoinJob& job, const PartitionPlan& plan)
      : GpuJoin<T>(job),
        build_rows_(job.workspace.whole_input("build").rows),
        probe_rows_at_once_(std::min(job.workspace.input("probe").chunk_rows, kMaxProbeRowsAtOnce)),
        intermediate_(Partitioner<T>::allocate_intermediate(
            job.workspace, plan, std::max(build_rows_, probe_rows_at_once_), kWithGaps)),
        build_(partitioner_for(build_rows_, job.workspace, plan)),
        probe_(partitioner_for(probe_rows_at_once_, job.workspace, plan)),
        join_(job, plan.bits) {
    plan.note(job.workspace);
  }

  void run(Run& run) override {
    run.phase("partition");
    this->clear_output(run);
    partition(run, build_, rows_of<T>(run.whole_input("build")));
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      for (u64 first = 0; first < chunk.rows; first += probe_rows_at_once_) {
        const u64 rows = std::min(probe_rows_at_once_, chunk.rows - first);
        run.phase("partition");
        partition(run, probe_, rows_of<T>(chunk).slice(first, rows));
        last_probe_rows_ = rows;
        run.phase("join");
        join_.launch(run.stream(), build_.output(), probe_.output(), build_rows_ + rows, this->output());
      }
    });
  }

  [[nodiscard]] Figures figures(double /*ms*/) const override {
    return {
        {"repeated_passes", build_.repeated_passes(build_rows_) + probe_.repeated_passes(last_probe_rows_)}};
  }

 private:
  static PartitionPlan plan_for(const JoinJob& job) {
    const Case& c = job.settings;
    const GpuLimits gpu = usable_limits(c, job.workspace.gpu());
    const PartitionKnobs knobs = partition_knobs(c, c.has("scatter") ? c.word("scatter") : "auto");
    const u32 widest = widest_pass<T>(knobs, gpu);
    // With fewer partitions than this, a warp's rows contend for the same counters and nothing is gained.
    constexpr u32 kMinBits = 5;
    const u32 bits = std::max(kMinBits, radix_bits_to_fit<T>(job, knobs.passes.value_or(2) * widest));
    return plan_partitioning<T>(c.optional_integer("radix_bits").value_or(bits), knobs, gpu);
  }

  Partitioner<T> partitioner_for(u64 rows, Workspace& workspace, const PartitionPlan& plan) const {
    return {workspace, plan,          Radix<T>::of_hash(plan.bits),
            kWithGaps, intermediate_, Partitioner<T>::allocate_output(workspace, "scratch", rows, kWithGaps)};
  }
  static void partition(Run& run, const Partitioner<T>& partitioner, const ColumnRows<T>& rows) {
    partitioner.count(run.stream(), rows);
    partitioner.scatter(run.stream(), rows);
  }

  u64 build_rows_;
  u64 probe_rows_at_once_;
  u64 last_probe_rows_ = 0;
  LaunchableSpan<Pair<T>> intermediate_;
  Partitioner<T> build_;
  Partitioner<T> probe_;
  SharedJoinKernel<PartitionedRows<T>> join_;
};

}  // namespace

std::unique_ptr<Workload> make_shared_memory_join(const Job& job) {
  return make_for_key_type<SharedMemoryJoin>(job);
}

std::unique_ptr<Workload> make_radix_join(const Job& job) { return make_for_key_type<RadixJoin>(job); }

}  // namespace opsweep
