#pragma once

#include <string>
#include <vector>

#include "harness/measure/workspace.hpp"
#include "operators/partition/partition_plan.hpp"

namespace opsweep {

template <class T>
ColumnRows<T> rows_of(const Chunk& chunk) {
  return {chunk.column<T>(0).data(), chunk.column<T>(1).data(), chunk.rows};
}

/// The name of the entry for keys of type T.
template <class T>
std::string entry_for(const std::string& name) {
  return name + "_" + std::to_string(sizeof(T));
}

/// Partitions rows on the GPU, in one pass or two.
///
/// Counting the keys costs a fifth of a pass. Where gaps between partitions do no harm, a sample sizes them
/// instead, and a pass is repeated in the rare case that one overflows.
template <class T>
class Partitioner {
 public:
  enum class Layout : bool { dense, with_gaps };

  /// What the first of two passes writes. Partitioners that take turns may share it, and their output.
  static LaunchableSpan<Row<T>> allocate_midway(Workspace& workspace, const PartitionPlan& plan,
                                                u64 most_rows, Layout layout);
  static LaunchableSpan<Row<T>> allocate_output(Workspace& workspace, const std::string& role, u64 most_rows,
                                                Layout layout);

  Partitioner(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix, Layout layout,
              LaunchableSpan<Row<T>> midway, LaunchableSpan<Row<T>> output);

  /// The first step: counts or samples the keys.
  void count(const Stream& stream, const ColumnRows<T>& input) const;
  /// The second step, on the same input.
  void scatter(const Stream& stream, const ColumnRows<T>& input) const;

  [[nodiscard]] PartitionedRows<T> output() const { return passes_.back().output(); }

 private:
  struct Pass {
    PassPlan plan;
    Radix<T> radix;
    LaunchableSpan<Row<T>> rows;
    LayoutArguments layout;

    [[nodiscard]] PartitionedRows<T> output() const {
      return {rows.data(), {layout.ranges, layout.partitions}, {layout.offsets, layout.partitions + u64{1}}};
    }
  };

  [[nodiscard]] u32 sample_stride(u64 rows) const;
  template <class Source>
  void run_pass(const Stream& stream, const Pass& pass, const Kernel<ScatterArguments<Source>>& kernel,
                const Source& source, u64 rows) const;

  Radix<T> radix_;
  Layout layout_;
  u32 histogram_bins_;
  u32 multiprocessors_;
  LaunchableSpan<u64> histogram_;
  std::vector<Pass> passes_;
  Kernel<HistogramArguments<T>> count_keys_;
  Kernel<LayoutArguments> lay_out_dense_;
  Kernel<LayoutArguments> lay_out_estimated_;
  Kernel<LayoutArguments> settle_estimate_;
  Kernel<ScatterArguments<ColumnRows<T>>> first_scatter_;
  Kernel<ScatterArguments<PartitionedRows<T>>> second_scatter_;
};

}  // namespace opsweep
