#include "operators/partition/variants.hpp"

#include "operators/common/cub_baseline.hpp"
#include "operators/common/observe.hpp"
#include "operators/common/partitioner/cpu_partitioner.hpp"
#include "operators/common/partitioner/partitioner.hpp"
#include "operators/common/sort_cub.hpp"
#include "operators/partition/arguments.hpp"

namespace opsweep {
namespace {

template <class T>
PartitionPlan plan_for(const Job& job) {
  const Case& c = job.settings;
  return plan_partitioning<T>(radix_of<T>(c).bits, partition_knobs(c, c.variant().name),
                              usable_limits(c, job.workspace.gpu()));
}

template <class T>
class TiledPartition final : public Workload {
  static constexpr auto kDense = PartitionLayout::dense;

 public:
  explicit TiledPartition(const Job& job)
      : TiledPartition(plan_for<T>(job), radix_of<T>(job.settings), job.workspace) {}

  TiledPartition(const PartitionPlan& plan, Radix<T> radix, Workspace& workspace)
      : rows_(workspace.whole_input("input").rows),
        partitioner_(workspace, plan, radix, kDense,
                     Partitioner<T>::allocate_intermediate(workspace, plan, rows_, kDense),
                     Partitioner<T>::allocate_output(workspace, "output", rows_, kDense)) {
    plan.note(workspace);
  }

  void run(Run& run) override {
    run.phase("histogram");
    const ColumnRows<T> input = rows_of<T>(run.whole_input("input"));
    partitioner_.count(run.stream(), input);
    run.phase("scatter");
    partitioner_.scatter(run.stream(), input);
  }

  [[nodiscard]] Result observe() const override {
    const PartitionedRows<T> output = partitioner_.output();
    return observe_partitions(download(output.offsets), rows_, [&](u64 first, u64 count) {
      return read_piece(LaunchableSpan(output.rows, rows_), first, count);
    });
  }

 private:
  u64 rows_;
  Partitioner<T> partitioner_;
};

/// A radix sort takes bits of the key itself. For hash bits, it sorts the hashes, which are then turned back.
template <class T>
class CubPartition final : public Workload {
 public:
  explicit CubPartition(const Job& job)
      : CubPartition(radix_of<T>(job.settings), job.settings.word("by") == "hash", job.workspace) {}

  CubPartition(Radix<T> radix, bool by_hash, Workspace& workspace)
      : radix_(radix),
        by_hash_(by_hash),
        rows_(workspace.whole_input("input").rows),
        output_{workspace.allocate<T>("output", rows_), workspace.allocate<T>("output", rows_)},
        offsets_(workspace.allocate_on_device<u64>(radix.partitions() + 1)),
        hashes_(workspace.allocate<T>("scratch", by_hash ? rows_ : 0)),
        scratch_(workspace.allocate<std::byte>("scratch", cub_sort_scratch_bytes<T>(rows_, radix.bits))),
        multiply_(workspace.kernel<MultiplyArguments<T>>("partition_sorted", entry_for<T>("multiply"))),
        find_offsets_(
            workspace.kernel<FindOffsetsArguments<T>>("partition_sorted", entry_for<T>("find_offsets"))) {}

  void run(Run& run) override {
    constexpr u32 kBlock = 256;
    const LaunchShape over_rows{static_cast<u32>(rows_ / (4 * kBlock) + 1), kBlock};
    run.phase("sort");
    ColumnRows<T> input = rows_of<T>(run.whole_input("input"));
    if (by_hash_) {
      multiply_.launch(run.stream(), over_rows, {{input.keys, rows_}, radix_.multiplier, hashes_.data()});
      input.keys = hashes_.data();
    }
    CubSort<T>::sort(run.stream(), input, output_, scratch_, by_hash_ ? 8 * sizeof(T) - radix_.bits : 0,
                     radix_.bits);
    if (by_hash_)
      multiply_.launch(run.stream(), over_rows, {output_.keys, inverse_multiplier(), output_.keys.data()});
    run.phase("offsets");
    find_offsets_.launch(run.stream(), {radix_.partitions() / kBlock + 1, kBlock},
                         {output_.keys, radix_, offsets_.data()});
  }

  [[nodiscard]] Result observe() const override {
    return observe_partitions(download(offsets_), rows_, [&](u64 first, u64 count) {
      std::vector<Pair<T>> rows(count);
      std::ranges::transform(read_piece(output_.keys, first, count),
                             read_piece(output_.payloads, first, count), rows.begin(),
                             [](T key, T payload) { return Pair<T>{key, payload}; });
      return rows;
    });
  }

 private:
  /// Newton's method: each step doubles the number of right bits.
  [[nodiscard]] Bits<T> inverse_multiplier() const {
    Bits<T> inverse = 1;
    while (inverse * radix_.multiplier != 1) inverse *= 2 - inverse * radix_.multiplier;
    return inverse;
  }

  Radix<T> radix_;
  bool by_hash_;
  u64 rows_;
  OutputColumns<T> output_;
  LaunchableSpan<u64> offsets_;
  LaunchableSpan<T> hashes_;
  LaunchableSpan<std::byte> scratch_;
  Kernel<MultiplyArguments<T>> multiply_;
  Kernel<FindOffsetsArguments<T>> find_offsets_;
};

template <class T>
class CpuPartition final : public Workload {
 public:
  explicit CpuPartition(const Job& job)
      : partitioner_(job.workspace, radix_of<T>(job.settings)),
        rows_(job.workspace.allocate_on_host<Pair<T>>(Role::output, job.input().rows())) {}

  void run(Run& run) override {
    run.phase("histogram");
    partitioner_.count(run.host_column<T>("input", 0));
    run.phase("scatter");
    partitioner_.scatter(run.host_column<T>("input", 0), run.host_column<T>("input", 1), rows_.data());
  }

  [[nodiscard]] Result observe() const override {
    return observe_partitions(partitioner_.offsets(), rows_.size(),
                              [&](u64 first, u64 count) { return read_piece(rows_, first, count); });
  }

 private:
  CpuPartitioner<T> partitioner_;
  std::span<Pair<T>> rows_;
};

}  // namespace

std::unique_ptr<Workload> make_tiled_partition(const Job& job) { return make_for_width<TiledPartition>(job); }

std::unique_ptr<Workload> make_auto_partition(const Job& job) {
  const bool is_wide = job.input().columns.front().value_bytes() == 8;
  const PartitionPlan plan = is_wide ? plan_for<i64>(job) : plan_for<i32>(job);
  // With little shared memory, the histogram of many partitions takes longer than CUB's second pass.
  const bool counts_slowly = plan.histogram_reads() > 2;
  // So does laying out many partitions that have few rows each.
  const bool lays_out_slowly = plan.bits > 13 && job.input().rows() >> plan.bits < 128;
  const bool is_tuned =
      job.settings.optional_integer("passes") || job.settings.optional_integer("scatter_block");
  const auto try_cub = [&](Workspace& trial) {
    static_cast<void>(make_cub_partition({job.settings, job.inputs, job.output_rows, trial}));
  };
  if (!(counts_slowly || lays_out_slowly) || is_tuned || !job.workspace.would_fit(try_cub))
    return make_tiled_partition(job);
  job.workspace.note("algorithm", "cub");
  return cub_baseline<make_cub_partition>(job);
}

std::unique_ptr<Workload> make_cub_partition(const Job& job) { return make_for_width<CubPartition>(job); }
std::unique_ptr<Workload> make_cpu_partition(const Job& job) { return make_for_width<CpuPartition>(job); }

}  // namespace opsweep
