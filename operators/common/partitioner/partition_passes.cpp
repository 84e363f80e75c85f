#include "operators/common/partitioner/partition_passes.hpp"

#include <algorithm>

#include "harness/memory/copy.hpp"

namespace opsweep {
namespace {

// With 1,024 samples a partition, a third more room is ten standard errors, or three if keys come in runs
// of ten. The first of two passes has far fewer partitions, so it gets by with less.
constexpr u64 kSamplesPerPartition = 1024;
constexpr u64 kLastPassSpareDivisor = 3;
constexpr u64 kFirstPassSpareDivisor = 10;
// Below this many rows, counting them all is quicker than the launches that an estimate adds.
constexpr u64 kMinSampledRows = 1 << 23;

Cursors allocate_cursors(Workspace& workspace, u64 partitions) {
  const LaunchablePtr<u64> words = workspace.allocate_on_device<u64>(3 * partitions + 1).data();
  if (words.is_null()) return {};
  return {.bounds = words.offset(2 * partitions), .front = words, .back = words.offset(partitions)};
}

u64 room_for(u64 rows, PartitionLayout layout, u64 spare_divisor) {
  return rows + (layout == PartitionLayout::with_gaps && rows >= kMinSampledRows ? rows / spare_divisor : 0);
}

}  // namespace

u64 intermediate_room(u64 max_rows, PartitionLayout layout) {
  return room_for(max_rows, layout, kFirstPassSpareDivisor);
}

u64 output_room(u64 max_rows, PartitionLayout layout) {
  return room_for(max_rows, layout, kLastPassSpareDivisor);
}

template <class T>
PartitionPasses<T>::PartitionPasses(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix,
                                    PartitionLayout layout, u32 run_alignment, u64 intermediate_rows,
                                    u64 output_rows)
    : radix_(radix),
      layout_(layout),
      histogram_bins_(plan.histogram_bins),
      multiprocessors_(workspace.gpu().multiprocessors),
      histogram_(workspace.allocate_on_device<u64>(radix.partitions())),
      count_keys_(workspace.kernel<HistogramArguments<T>>("partition_layout", entry_for<T>("histogram"))),
      lay_out_dense_(workspace.kernel<LayoutArguments>("partition_layout", "lay_out_dense")),
      lay_out_estimated_(workspace.kernel<LayoutArguments>("partition_layout", "lay_out_estimated")),
      settle_estimate_(workspace.kernel<LayoutArguments>("partition_layout", "settle_estimate")) {
  Radix<T> so_far = radix;
  so_far.bits = 0;
  for (const PassPlan& pass : plan.passes) {
    so_far.bits += pass.bits;
    const u32 partitions = so_far.partitions();
    passes_.push_back(
        {pass,
         so_far,
         {.histogram = histogram_.data(),
          .bins_per_partition = radix.partitions() / partitions,
          .partitions = partitions,
          .run_alignment = run_alignment,
          .blocks = pass.shape.grid,
          .parent_offsets = passes_.empty() ? LaunchableSpan<const u64>() : passes_.back().offsets(),
          .capacity = so_far.bits == radix.bits ? output_rows : intermediate_rows,
          .estimated = allocate_cursors(workspace, partitions),
          .dense = allocate_cursors(workspace, partitions),
          .overflowed = workspace.allocate_on_device<u32>(1).data(),
          .ranges = workspace.allocate_on_device<RowRange>(partitions).data(),
          .offsets = workspace.allocate_on_device<u64>(partitions + 1).data()}});
  }
}

template <class T>
u32 PartitionPasses<T>::sample_stride(u64 rows) const {
  if (layout_ == PartitionLayout::dense || rows < kMinSampledRows) return 1;
  return std::clamp<u64>(rows / (kSamplesPerPartition * radix_.partitions()), 1, kMaxSampleStride);
}

template <class T>
void PartitionPasses<T>::count_keys(const Stream& stream, LaunchableSpan<const T> keys) const {
  const u32 stride = sample_stride(keys.size());
  const u32 team = radix_.partitions() / histogram_bins_;
  const u32 teams =
      std::clamp<u64>(keys.size() / stride / (8 * kHistogramBlock), 1, std::max(multiprocessors_ / team, 1U));
  fill(stream, histogram_, 0);
  count_keys_.launch(stream, {teams * team, kHistogramBlock, histogram_bins_ * u32{sizeof(u32)}},
                     {keys, radix_, stride, histogram_bins_, histogram_.data()});
}

template <class T>
u32 PartitionPasses<T>::repeated_passes(u64 rows) const {
  if (sample_stride(rows) == 1) return 0;
  return std::ranges::count_if(passes_, [](const Pass& pass) {
    return download(LaunchableSpan(pass.layout.overflowed, 1)).front() != 0;
  });
}

template <class T>
void PartitionPasses<T>::run_pass(const Stream& stream, const Pass& pass, u64 rows,
                                  const Scatter& scatter) const {
  LayoutArguments layout = pass.layout;
  layout.rows = rows;
  const LaunchShape shape{ceil_div(layout.partitions, kLayoutBlock), kLayoutBlock};
  if (sample_stride(rows) == 1) {
    lay_out_dense_.launch(stream, shape, layout);
    return scatter(layout.dense, {});
  }
  lay_out_estimated_.launch(stream, shape, layout);
  scatter(layout.estimated, {});
  settle_estimate_.launch(stream, shape, layout);
  scatter(layout.dense, layout.overflowed);
}

template class PartitionPasses<i32>;
template class PartitionPasses<i64>;

}  // namespace opsweep
