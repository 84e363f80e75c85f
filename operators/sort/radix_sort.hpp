#pragma once

#include "operators/common/mailbox/mailbox.hpp"
#include "operators/common/partitioner/partitioner.hpp"
#include "operators/sort/cub_fallback.hpp"
#include "operators/sort/survey.hpp"

namespace opsweep {

/// Partitions the rows by the top bits of their keys' range, and sorts each bucket in shared memory.
template <class T, class P>
class RadixSort final : public GpuSort<T, P> {
  using Row = Pair<T, P>;
  using Buckets = PartitionedRows<T, P>;
  static constexpr auto kWithGaps = PartitionLayout::with_gaps;

 public:
  static u64 scratch_bytes(const Job& job, const BucketPlan<T, P>& plan) {
    constexpr u64 kBytesPerBucket = 160;
    const u64 rows = job.input().rows();
    return (first_room(rows) + second_room(rows)) * sizeof(Row) + (kBytesPerBucket << plan.radix().bits) +
           Survey<T, P>::bytes(rows, plan);
  }

  /// With `costs`, it leaves the rows to CUB if a survey shows that to be quicker.
  RadixSort(const Job& job, const BucketPlan<T, P>& plan, std::optional<SortCosts> costs)
      : GpuSort<T, P>(job),
        plan_(plan),
        costs_(costs),
        fallback_(job),
        varying_bits_(varying_bits(job)),
        blocks_(16 * job.workspace.gpu().multiprocessors),
        first_(job.workspace.allocate<Row>("scratch", first_room(job.workspace.whole_input("input").rows))),
        second_(job.workspace.allocate<Row>("scratch", second_room(job.input().rows()))),
        partitioner_(job.workspace, plan.partitioning(), plan.radix(), kWithGaps, first_, second_),
        listed_(job.workspace.allocate_on_device<u32>(plan.radix().partitions())),
        oversize_(job.workspace.allocate_on_device<OversizeBucket<T>>(plan.radix().partitions())),
        counts_(job.workspace.allocate_on_device<BucketCounts>(1)),
        counted_(job.workspace, 1),
        sort_buckets_(
            job.workspace.kernel<BucketArguments<Buckets>>("sort_buckets", entry_for<T, P>("partitions"))),
        split_(stray_kernel(job, "split")),
        locate_(stray_kernel(job, "locate")),
        place_(stray_kernel(job, "place")) {
    plan.partitioning().note(job.workspace);
    if (costs) survey_.emplace(job, plan);
  }

  void run(Run& run) override {
    const Stream& stream = run.stream();
    run.phase("estimate");
    const ColumnRows<T, P> input = rows_of<T, P>(run.whole_input("input"));
    partitioner_.count(stream, input);
    const Unevenness keys =
        survey_ ? survey_->take(stream, {input.keys, input.rows}, partitioner_) : Unevenness();
    run.details.clear();
    if (costs_ && costs_->cub() < costs_->radix(keys))
      return fallback_.sort(run, input, this->output(), second_.template cast<std::byte>());

    run.phase("partition");
    partitioner_.scatter(stream, input);
    run.phase("sort");
    const BucketArguments<Buckets> buckets{
        partitioner_.output(), plan_.radix(),    this->output(), plan_.max_rows(), 0,
        listed_.data(),        oversize_.data(), counts_.data()};
    u64 oversize = 0;
    if (keys.surely_fits_usual_blocks) {
      sort_buckets_.launch(stream, plan_.usual_shape(), buckets);
    } else {
      oversize = sort_in_blocks_of_any_size(stream, buckets);
    }
    run.details["oversize_buckets"] = std::to_string(oversize);
    if (oversize != 0) sort_oversize(run, buckets, input.rows);
  }

 private:
  /// Both buffers later take columns, and the second CUB's counts too.
  static u64 first_room(u64 rows) { return intermediate_room(rows, kWithGaps) + kColumnAlignment; }
  static u64 second_room(u64 rows) {
    return std::max(output_room(rows, kWithGaps),
                    cub_sort_scratch_bytes<T, P>(rows) / sizeof(Row) + kColumnAlignment);
  }

  static Kernel<StrayArguments<Buckets>> stray_kernel(const Job& job, const std::string& name) {
    return job.workspace.kernel<StrayArguments<Buckets>>("sort_oversize", entry_for<T, P>(name));
  }

  /// Gives the number of buckets that none can hold.
  [[nodiscard]] u64 sort_in_blocks_of_any_size(const Stream& stream, BucketArguments<Buckets> buckets) const {
    fill(stream, counts_, 0);
    sort_buckets_.launch(stream, plan_.usual_shape(), buckets);
    counted_.post(stream, counts_);
    for (LaunchShape shape = plan_.usual_shape(); plan_.rows_of(shape) < plan_.max_rows();) {
      buckets.sorted_rows = plan_.rows_of(shape);
      shape = plan_.larger_shape(shape);
      sort_buckets_.launch(stream, shape, buckets);
    }
    return counted_.wait().front().oversize;
  }

  void sort_oversize(Run& run, const BucketArguments<Buckets>& buckets, u64 rows) const {
    const Stream& stream = run.stream();
    run.phase("oversize");
    LaunchableSpan<std::byte> first = first_.template cast<std::byte>();
    LaunchableSpan<std::byte> second = second_.template cast<std::byte>();
    const OutputColumns<T, P> collected{take_column<T>(first, rows), take_column<P>(first, rows)};
    const OutputColumns<T, P> spare{take_column<T>(second, rows), take_column<P>(second, rows)};
    split_.launch(stream, {blocks_, kStrayThreads}, {buckets, collected});
    const u64 count = counted_.read(stream, counts_).front().strays;
    run.details["strays"] = std::to_string(count);
    if (count == 0) return;
    OutputColumns<T, P> sorted =
        CubSort<T, P>::sort_between(stream, collected, spare, count, second, varying_bits_);
    sorted.keys = sorted.keys.subspan(0, count);
    locate_.launch(stream, {plan_.radix().partitions() / kStrayThreads + 1, kStrayThreads},
                   {buckets, sorted});
    place_.launch(stream, {blocks_, kStrayThreads}, {buckets, sorted});
  }

  BucketPlan<T, P> plan_;
  std::optional<SortCosts> costs_;
  CubFallback<T, P> fallback_;
  u32 varying_bits_;
  u32 blocks_;
  LaunchableSpan<Row> first_;
  LaunchableSpan<Row> second_;
  Partitioner<T, P> partitioner_;
  LaunchableSpan<u32> listed_;
  LaunchableSpan<OversizeBucket<T>> oversize_;
  LaunchableSpan<BucketCounts> counts_;
  Mailbox<BucketCounts> counted_;
  std::optional<Survey<T, P>> survey_;
  Kernel<BucketArguments<Buckets>> sort_buckets_;
  Kernel<StrayArguments<Buckets>> split_;
  Kernel<StrayArguments<Buckets>> locate_;
  Kernel<StrayArguments<Buckets>> place_;
};

}  // namespace opsweep
