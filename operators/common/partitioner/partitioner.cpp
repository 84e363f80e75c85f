#include "operators/common/partitioner/partitioner.hpp"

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

template <class T, class P>
constexpr const char* kScatterModule = std::is_same_v<T, P> ? "partition_scatter" : "partition_unlike";

Cursors allocate_cursors(Workspace& workspace, u64 partitions) {
  const LaunchablePtr<u64> words = workspace.allocate_on_device<u64>(3 * partitions + 1).data();
  if (words.is_null()) return {};
  return {.bounds = words.offset(2 * partitions), .front = words, .back = words.offset(partitions)};
}

u64 room_for(u64 rows, bool with_gaps, u64 spare_divisor) {
  return rows + (with_gaps && rows >= kMinSampledRows ? rows / spare_divisor : 0);
}

}  // namespace

template <class T, class P>
u64 Partitioner<T, P>::intermediate_room(u64 max_rows, Layout layout) {
  return room_for(max_rows, layout == Layout::with_gaps, kFirstPassSpareDivisor);
}

template <class T, class P>
u64 Partitioner<T, P>::output_room(u64 max_rows, Layout layout) {
  return room_for(max_rows, layout == Layout::with_gaps, kLastPassSpareDivisor);
}

template <class T, class P>
LaunchableSpan<Pair<T, P>> Partitioner<T, P>::allocate_intermediate(Workspace& workspace,
                                                                    const PartitionPlan& plan, u64 max_rows,
                                                                    Layout layout) {
  if (plan.passes.size() == 1) return {};
  return workspace.allocate<Row>("scratch", intermediate_room(max_rows, layout));
}

template <class T, class P>
LaunchableSpan<Pair<T, P>> Partitioner<T, P>::allocate_output(Workspace& workspace, const std::string& role,
                                                              u64 max_rows, Layout layout) {
  return workspace.allocate<Row>(role, output_room(max_rows, layout));
}

template <class T, class P>
Partitioner<T, P>::Partitioner(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix, Layout layout,
                               LaunchableSpan<Row> intermediate, LaunchableSpan<Row> output)
    : radix_(radix),
      layout_(layout),
      histogram_bins_(plan.histogram_bins),
      multiprocessors_(workspace.gpu().multiprocessors),
      histogram_(workspace.allocate_on_device<u64>(radix.partitions())),
      count_keys_(workspace.kernel<HistogramArguments<T>>("partition_layout", entry_for<T>("histogram"))),
      lay_out_dense_(workspace.kernel<LayoutArguments>("partition_layout", "lay_out_dense")),
      lay_out_estimated_(workspace.kernel<LayoutArguments>("partition_layout", "lay_out_estimated")),
      settle_estimate_(workspace.kernel<LayoutArguments>("partition_layout", "settle_estimate")),
      first_scatter_(workspace.kernel<ScatterArguments<ColumnRows<T, P>>>(
          kScatterModule<T, P>, entry_for<T, P>(name_of(plan.method) + "_columns"))),
      second_scatter_(workspace.kernel<ScatterArguments<PartitionedRows<T, P>>>(
          kScatterModule<T, P>, entry_for<T, P>(name_of(plan.method) + "_partitions"))) {
  const u32 alignment = plan.method == ScatterMethod::write_combining ? kRowsPerSector<Row> : 1;
  Radix<T> so_far = radix;
  so_far.bits = 0;
  for (const PassPlan& pass : plan.passes) {
    so_far.bits += pass.bits;
    const u32 partitions = so_far.partitions();
    const auto rows = so_far.bits == radix.bits ? output : intermediate;
    passes_.push_back(
        {pass,
         so_far,
         rows,
         {.histogram = histogram_.data(),
          .bins_per_partition = radix.partitions() / partitions,
          .partitions = partitions,
          .run_alignment = alignment,
          .blocks = pass.shape.grid,
          .parent_offsets = passes_.empty() ? LaunchableSpan<const u64>() : passes_.back().output().offsets,
          .capacity = rows.size(),
          .estimated = allocate_cursors(workspace, partitions),
          .dense = allocate_cursors(workspace, partitions),
          .overflowed = workspace.allocate_on_device<u32>(1).data(),
          .ranges = workspace.allocate_on_device<RowRange>(partitions).data(),
          .offsets = workspace.allocate_on_device<u64>(partitions + 1).data()}});
  }
}

template <class T, class P>
u32 Partitioner<T, P>::sample_stride(u64 rows) const {
  if (layout_ == Layout::dense || rows < kMinSampledRows) return 1;
  return std::clamp<u64>(rows / (kSamplesPerPartition * radix_.partitions()), 1, kMaxSampleStride);
}

template <class T, class P>
void Partitioner<T, P>::count(const Stream& stream, const ColumnRows<T, P>& input) const {
  const u32 stride = sample_stride(input.rows);
  const u32 grid = std::clamp<u64>(input.rows / stride / (8 * kHistogramBlock), 1, multiprocessors_);
  fill(stream, histogram_, 0);
  count_keys_.launch(stream, {grid, kHistogramBlock, histogram_bins_ * u32{sizeof(u32)}},
                     {{input.keys, input.rows}, radix_, stride, histogram_bins_, histogram_.data()});
}

template <class T, class P>
void Partitioner<T, P>::scatter(const Stream& stream, const ColumnRows<T, P>& input) const {
  run_pass(stream, passes_.front(), first_scatter_, input, input.rows);
  if (passes_.size() == 2)
    run_pass(stream, passes_.back(), second_scatter_, passes_.front().output(), input.rows);
}

template <class T, class P>
u32 Partitioner<T, P>::repeated_passes(u64 rows) const {
  if (sample_stride(rows) == 1) return 0;
  return std::ranges::count_if(passes_, [](const Pass& pass) {
    return download(LaunchableSpan(pass.layout.overflowed, 1)).front() != 0;
  });
}

template <class T, class P>
template <class Source>
void Partitioner<T, P>::run_pass(const Stream& stream, const Pass& pass,
                                 const Kernel<ScatterArguments<Source>>& kernel, const Source& source,
                                 u64 rows) const {
  LayoutArguments layout = pass.layout;
  layout.rows = rows;
  const LaunchShape layout_shape{ceil_div(layout.partitions, kLayoutBlock), kLayoutBlock};
  LaunchShape shape = pass.plan.shape;
  shape.grid = std::clamp<u64>(ceil_div<u64>(rows, shape.block * kScatterRowsPerThread<Row>), 1, shape.grid);
  const u32 fanout = 1U << pass.plan.bits;
  // With more digits than threads, a tile takes long enough to order that memory would idle meanwhile.
  const bool prefetch = fanout >= shape.block;
  const auto scatter_to = [&](const Cursors& cursors, LaunchablePtr<const u32> only_if) {
    kernel.launch(stream, shape, {source, pass.radix, fanout, prefetch, cursors, pass.rows.data(), only_if});
  };

  if (sample_stride(rows) == 1) {
    lay_out_dense_.launch(stream, layout_shape, layout);
    scatter_to(layout.dense, {});
    return;
  }
  lay_out_estimated_.launch(stream, layout_shape, layout);
  scatter_to(layout.estimated, {});
  settle_estimate_.launch(stream, layout_shape, layout);
  scatter_to(layout.dense, layout.overflowed);
}

#define OPSWEEP_INSTANTIATE(T, P) template class Partitioner<T, P>;
OPSWEEP_FOR_EACH_ROW_TYPE(OPSWEEP_INSTANTIATE)
#undef OPSWEEP_INSTANTIATE

}  // namespace opsweep
