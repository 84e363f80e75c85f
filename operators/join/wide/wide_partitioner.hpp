#pragma once

#include <bit>

#include "operators/common/partitioner/partition_passes.hpp"
#include "operators/join/wide/input_rows.hpp"

namespace opsweep {

/// A pass takes at most so many bits.
inline u32 widest_wide_pass(const PartitionKnobs& knobs) {
  return std::countr_zero<u64>(knobs.block.value_or(kWideScatterThreads));
}

/// Two blocks share a multiprocessor, so that one can load while the other writes.
inline PartitionPlan plan_wide_partitioning(u32 bits, PartitionKnobs knobs, const GpuLimits& gpu) {
  constexpr u32 kSharedBytesOfBlock = 1024;
  if (knobs.method.value_or(ScatterMethod::reorder) != ScatterMethod::reorder)
    throw Unsupported("wide rows have only scatter: reorder");
  knobs.method = ScatterMethod::reorder;
  const LaunchShape shape{2 * gpu.multiprocessors, 1U << widest_wide_pass(knobs),
                          gpu.shared_bytes_per_block / 2 - kSharedBytesOfBlock};
  return plan_passes(bits, widest_wide_pass(knobs), knobs, gpu, [&](u32 /*pass_bits*/) { return shape; });
}

/// Partitions wide rows from columns to a RowFormat, which may differ from run to run. Their keys come out
/// scrambled.
template <class T>
class WidePartitioner : public PartitionPasses<T> {
  using Pass = typename PartitionPasses<T>::Pass;

 public:
  /// `intermediate` must have the `intermediate_room` for so many rows of so many bytes, if there are two
  /// passes.
  WidePartitioner(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix, PartitionLayout layout,
                  u64 max_rows, u32 max_row_bytes, LaunchableSpan<std::byte> intermediate = {})
      : PartitionPasses<T>(workspace, plan, radix, layout, 1, intermediate_room(max_rows, layout),
                           output_room(max_rows, layout)),
        intermediate_(intermediate),
        output_(workspace.allocate<std::byte>("scratch", output_room(max_rows, layout) * max_row_bytes)),
        first_scatter_(workspace.kernel<WideScatterArguments<WideRows<T>>>("wide_scatter",
                                                                           entry_for<T>("scatter_columns"))),
        second_scatter_(workspace.kernel<WideScatterArguments<WidePartitions<T>>>(
            "wide_scatter", entry_for<T>("scatter_partitions"))) {}

  WidePartitions<T> partition(const Stream& stream, const WideRows<T>& columns,
                              const RowFormat& format) const {
    this->count_keys(stream, keys_of(columns));
    const std::vector<Pass>& passes = this->passes();
    const WidePartitions<T> first = scatter(stream, passes.front(), first_scatter_, columns, format);
    return passes.size() == 1 ? first : scatter(stream, passes.back(), second_scatter_, first, format);
  }

  [[nodiscard]] LaunchableSpan<const std::byte> output() const { return output_; }

 private:
  template <class Source>
  WidePartitions<T> scatter(const Stream& stream, const Pass& pass,
                            const Kernel<WideScatterArguments<Source>>& kernel, const Source& source,
                            const RowFormat& format) const {
    // A tile of whole warps starts at a new cache line of each column.
    constexpr u32 kTileRowMultiple = 32;
    const LaunchableSpan<std::byte> target = &pass == &this->passes().back() ? output_ : intermediate_;
    LaunchShape shape = pass.plan.shape;
    const u32 tile_rows = (shape.shared_bytes - pass.fanout() * WideScatterLayout::kBytesPerPartition) /
                          (format.bytes() + WideScatterLayout::kBytesPerRow) / kTileRowMultiple *
                          kTileRowMultiple;
    shape.grid = std::clamp<u64>(ceil_div<u64>(source.rows, tile_rows), 1, shape.grid);
    this->run_pass(stream, pass, source.rows, [&](const Cursors& cursors, LaunchablePtr<const u32> only_if) {
      kernel.launch(stream, shape,
                    {source, format, pass.radix, pass.fanout(), tile_rows, cursors, target.data().cast<u32>(),
                     only_if});
    });
    return {format.rows_at<T>(address_of(target), source.rows, source.payloads), pass.ranges(),
            pass.offsets()};
  }

  LaunchableSpan<std::byte> intermediate_;
  LaunchableSpan<std::byte> output_;
  Kernel<WideScatterArguments<WideRows<T>>> first_scatter_;
  Kernel<WideScatterArguments<WidePartitions<T>>> second_scatter_;
};

}  // namespace opsweep
