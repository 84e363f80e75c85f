#pragma once

#include <algorithm>

#include "operators/join/shared_memory/shared_plan.hpp"

namespace opsweep {

template <class Source>
class SharedJoinKernel {
  using T = typename Source::Key;

 public:
  SharedJoinKernel(const JoinJob& job, u32 partition_bits)
      : plan_(plan_shared_join<T>(job, partition_bits)),
        grid_(job.settings.optional_integer("grid")),
        kernel_(job.workspace.kernel<SharedJoinArguments<Source>>(
            "join_shared", entry_for<T>(job.kernel_name() + "_" + Source::kName))) {}

  /// `rows` is how many there are to share out among the blocks.
  void launch(const Stream& stream, const Source& build, const Source& probe, u64 rows,
              const JoinOutput<T>& output) const {
    LaunchShape shape = plan_.shape;
    shape.grid = grid_.value_or(std::clamp<u64>(ceil_div<u64>(rows, shape.block), 1, shape.grid));
    kernel_.launch(stream, shape, {build, probe, plan_.table, output});
  }

 private:
  SharedJoinPlan plan_;
  std::optional<i64> grid_;
  Kernel<SharedJoinArguments<Source>> kernel_;
};

}  // namespace opsweep
