// The radix join of wide rows. Each side is partitioned either whole, or as keys with row numbers.
#include "operators/join/join_result.hpp"
#include "operators/join/shared_memory/partition_join.hpp"
#include "operators/join/wide/materialiser.hpp"
#include "operators/join/wide/wide_radix_plan.hpp"

namespace opsweep {
namespace {

template <class Table>
class WideRadixJoin final : public GpuJoin<typename Table::Key, WideOutput<typename Table::Key>> {
  using T = typename Table::Key;
  static constexpr auto kWithGaps = PartitionLayout::with_gaps;

 public:
  WideRadixJoin(const JoinJob& job, Materialise materialise)
      : WideRadixJoin(job, materialise, plan_wide_radix<T>(job, materialise)) {}

  WideRadixJoin(const JoinJob& job, Materialise materialise, const PartitionPlan& plan)
      : GpuJoin<T, WideOutput<T>>(job),
        materialiser_(job, materialise, plan.passes.size()),
        build_side_{"build", job.workspace.whole_input("build").rows, whole_row_format(job, "build")},
        probe_side_{"probe", probe_rows_at_once(job), whole_row_format(job, "probe")},
        intermediate_(job.workspace.allocate<std::byte>(
            "scratch", plan.passes.size() == 1
                           ? 0
                           : std::max(intermediate_bytes(build_side_), intermediate_bytes(probe_side_)))),
        build_(partitioner_for(build_side_, job.workspace, plan)),
        probe_(partitioner_for(probe_side_, job.workspace, plan)),
        join_(job,
              plan_shared_join<T>(job, plan.bits, materialiser_.may_move("build") ? bytes_to_copy(job) : 0)) {
    job.check_handles("build", output_room(job.build_rows(), kWithGaps));
    plan.note(job.workspace);
  }

  void run(Run& run) override {
    materialiser_.choose(run);
    run.phase("partition");
    this->clear_output(run);
    const WidePartitions<T> build =
        build_.partition(run.stream(), wide_rows_of<T>(run.whole_input("build")), format_of(build_side_));
    join_.start(run.stream(), build);
    WideOutput<T> output = this->output_for_scrambled_keys();
    output.build.source = build.payloads;
    for_each_wide_slice<T>(run, "probe", probe_side_.max_rows, [&](const WideRows<T>& columns) {
      run.phase("partition");
      const WidePartitions<T> probe = probe_.partition(run.stream(), columns, format_of(probe_side_));
      last_probe_rows_ = probe.rows;
      run.phase("join");
      output.probe.source = probe.payloads;
      if (join_.probe(run, probe, probe.rows, output)) this->write_long_lists(run.stream(), output);
    });
    join_.finish(run, output);
  }

  [[nodiscard]] Figures figures(double /*ms*/) const override {
    return {{"repeated_passes",
             build_.repeated_passes(build_side_.max_rows) + probe_.repeated_passes(last_probe_rows_)}};
  }

 private:
  struct Side {
    std::string role;
    u64 max_rows;
    RowFormat whole;

    [[nodiscard]] RowFormat format(bool moves) const {
      return moves || whole.payloads == 0 ? whole : RowFormat::of_handles(sizeof(T));
    }
  };

  [[nodiscard]] RowFormat format_of(const Side& side) const {
    return side.format(materialiser_.moves(side.role));
  }
  /// A whole row is no shorter than a key and a handle.
  [[nodiscard]] u32 max_row_bytes(const Side& side) const {
    return side.format(materialiser_.may_move(side.role)).bytes();
  }
  [[nodiscard]] u64 intermediate_bytes(const Side& side) const {
    return intermediate_room(side.max_rows, kWithGaps) * max_row_bytes(side);
  }

  WidePartitioner<T> partitioner_for(const Side& side, Workspace& workspace,
                                     const PartitionPlan& plan) const {
    return {workspace,           plan,         Radix<T>::of_hash(plan.bits), kWithGaps, side.max_rows,
            max_row_bytes(side), intermediate_};
  }

  Materialiser<T> materialiser_;
  Side build_side_;
  Side probe_side_;
  u64 last_probe_rows_ = 0;
  LaunchableSpan<std::byte> intermediate_;
  WidePartitioner<T> build_;
  WidePartitioner<T> probe_;
  PartitionJoin<Table, WidePartitions<T>> join_;
};

}  // namespace

std::unique_ptr<Workload> make_wide_radix_join(const Job& job, Materialise materialise) {
  return make_with_hash_table<WideRadixJoin>(job, materialise);
}

}  // namespace opsweep
