#pragma once

#include <functional>
#include <vector>

#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {

enum class PartitionLayout : bool { dense, with_gaps };

/// The rows that the first of two passes, and that the last, must have room for.
u64 intermediate_room(u64 max_rows, PartitionLayout layout);
u64 output_room(u64 max_rows, PartitionLayout layout);

/// Decides where the partitions of each pass go, whatever their rows hold besides a key.
///
/// Counting the keys costs a fifth of a pass. Where gaps between partitions do no harm, a sample sizes them
/// instead, and a pass is repeated in the rare case that one overflows.
template <class T>
class PartitionPasses {
 public:
  /// What the counting found: each partition's keys in a sample of one in `sample_stride(rows)`.
  [[nodiscard]] LaunchablePtr<const u64> histogram() const { return histogram_.data(); }
  [[nodiscard]] u32 sample_stride(u64 rows) const;
  /// How many passes over the last input, which had `rows` rows and is finished, overflowed and ran again.
  [[nodiscard]] u32 repeated_passes(u64 rows) const;

 protected:
  struct Pass {
    PassPlan plan;
    Radix<T> radix;
    LayoutArguments layout;

    [[nodiscard]] u32 fanout() const { return 1U << plan.bits; }
    [[nodiscard]] LaunchableSpan<const RowRange> ranges() const { return {layout.ranges, layout.partitions}; }
    [[nodiscard]] LaunchableSpan<const u64> offsets() const {
      return {layout.offsets, layout.partitions + u64{1}};
    }
  };
  /// Launches a scatter, which is to do nothing if `only_if` points to zero.
  using Scatter = std::function<void(const Cursors&, LaunchablePtr<const u32> only_if)>;

  /// The alignment of runs and the two rooms are in rows.
  PartitionPasses(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix, PartitionLayout layout,
                  u32 run_alignment, u64 intermediate_rows, u64 output_rows);

  void count_keys(const Stream& stream, LaunchableSpan<const T> keys) const;
  void run_pass(const Stream& stream, const Pass& pass, u64 rows, const Scatter& scatter) const;
  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }

 private:
  Radix<T> radix_;
  PartitionLayout layout_;
  u32 histogram_bins_;
  u32 multiprocessors_;
  LaunchableSpan<u64> histogram_;
  std::vector<Pass> passes_;
  Kernel<HistogramArguments<T>> count_keys_;
  Kernel<LayoutArguments> lay_out_dense_;
  Kernel<LayoutArguments> lay_out_estimated_;
  Kernel<LayoutArguments> settle_estimate_;
};

}  // namespace opsweep
