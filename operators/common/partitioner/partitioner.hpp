#pragma once

#include <string>

#include "operators/common/partitioner/partition_passes.hpp"
#include "operators/common/slices.hpp"

namespace opsweep {

/// Partitions rows on the GPU, in one pass or two. If the radix scrambles keys, the output has them
/// scrambled, which spares every later step that work.
template <class T, class P = T>
class Partitioner : public PartitionPasses<T> {
 public:
  using Row = Pair<T, P>;

  /// What the first of two passes writes. Partitioners that take turns may share it, and their output.
  static LaunchableSpan<Row> allocate_intermediate(Workspace& workspace, const PartitionPlan& plan,
                                                   u64 max_rows, PartitionLayout layout);
  static LaunchableSpan<Row> allocate_output(Workspace& workspace, const std::string& role, u64 max_rows,
                                             PartitionLayout layout);

  Partitioner(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix, PartitionLayout layout,
              LaunchableSpan<Row> intermediate, LaunchableSpan<Row> output);

  /// The first step: counts or samples the keys.
  void count(const Stream& stream, const ColumnRows<T, P>& input) const {
    this->count_keys(stream, {input.keys, input.rows});
  }
  /// The second step, on the same input.
  void scatter(const Stream& stream, const ColumnRows<T, P>& input) const;

  [[nodiscard]] PartitionedRows<T, P> output() const { return output_of(this->passes().back()); }

 private:
  using Pass = typename PartitionPasses<T>::Pass;

  [[nodiscard]] LaunchablePtr<Row> rows_of(const Pass& pass) const {
    return &pass == &this->passes().back() ? output_ : intermediate_;
  }
  [[nodiscard]] PartitionedRows<T, P> output_of(const Pass& pass) const {
    return {rows_of(pass), pass.ranges(), pass.offsets()};
  }

  template <class Source>
  void scatter(const Stream& stream, const Pass& pass, const Kernel<ScatterArguments<Source>>& kernel,
               const Source& source, u64 rows) const;

  LaunchablePtr<Row> intermediate_;
  LaunchablePtr<Row> output_;
  Kernel<ScatterArguments<ColumnRows<T, P>>> first_scatter_;
  Kernel<ScatterArguments<PartitionedRows<T, P>>> second_scatter_;
};

}  // namespace opsweep
