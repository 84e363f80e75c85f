#pragma once

#include <string>
#include <vector>

#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/common/slices.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {

/// Partitions rows on the GPU, in one pass or two. If the radix scrambles keys, the output has them
/// scrambled, which spares every later step that work.
///
/// Counting the keys costs a fifth of a pass. Where gaps between partitions do no harm, a sample sizes them
/// instead, and a pass is repeated in the rare case that one overflows.
template <class T, class P = T>
class Partitioner {
 public:
  using Row = Pair<T, P>;
  enum class Layout : bool { dense, with_gaps };

  /// The rows that the first of two passes, and that the last, must have room for.
  static u64 intermediate_room(u64 max_rows, Layout layout);
  static u64 output_room(u64 max_rows, Layout layout);

  /// What the first of two passes writes. Partitioners that take turns may share it, and their output.
  static LaunchableSpan<Row> allocate_intermediate(Workspace& workspace, const PartitionPlan& plan,
                                                   u64 max_rows, Layout layout);
  static LaunchableSpan<Row> allocate_output(Workspace& workspace, const std::string& role, u64 max_rows,
                                             Layout layout);

  Partitioner(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix, Layout layout,
              LaunchableSpan<Row> intermediate, LaunchableSpan<Row> output);

  /// The first step: counts or samples the keys.
  void count(const Stream& stream, const ColumnRows<T, P>& input) const;
  /// What `count` found: each partition's keys in a sample of one in `sample_stride(rows)`.
  [[nodiscard]] LaunchablePtr<const u64> histogram() const { return histogram_.data(); }
  [[nodiscard]] u32 sample_stride(u64 rows) const;
  /// The second step, on the same input.
  void scatter(const Stream& stream, const ColumnRows<T, P>& input) const;

  [[nodiscard]] PartitionedRows<T, P> output() const { return passes_.back().output(); }
  /// How many passes of the last `scatter`, which took `rows` rows and has finished, overflowed and ran
  /// again.
  [[nodiscard]] u32 repeated_passes(u64 rows) const;

 private:
  struct Pass {
    PassPlan plan;
    Radix<T> radix;
    LaunchableSpan<Row> rows;
    LayoutArguments layout;

    [[nodiscard]] PartitionedRows<T, P> output() const {
      return {rows.data(), {layout.ranges, layout.partitions}, {layout.offsets, layout.partitions + u64{1}}};
    }
  };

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
  Kernel<ScatterArguments<ColumnRows<T, P>>> first_scatter_;
  Kernel<ScatterArguments<PartitionedRows<T, P>>> second_scatter_;
};

}  // namespace opsweep
