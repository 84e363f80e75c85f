#pragma once

#include <algorithm>

#include "operators/join/shared_memory/shared_plan.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {

template <class Source>
class SharedJoinKernel {
  using T = typename Source::Key;

 public:
  /// The rows of both sources lie below the given positions.
  SharedJoinKernel(const JoinJob& job, const SharedJoinPlan& plan, u64 build_room, u64 probe_room)
      : plan_(plan),
        grid_(job.settings.optional_integer("grid")),
        build_seen_(job.workspace.allocate_on_device<u8>(job.kind() == JoinKind::full ? build_room : 0)),
        probe_seen_(job.workspace.allocate_on_device<u8>(job.kind() != JoinKind::inner ? probe_room : 0)),
        kernel_(kernel_named(job, has_pairs(job.kind()) ? job.kernel_name() : job.kernel_name("set"))) {
    if (!build_seen_.empty()) take_unseen_ = kernel_named(job, job.kernel_name("unseen"));
  }

  /// Comes before the first launch.
  void start(const Stream& stream) const { fill(stream, build_seen_, 0); }

  /// `rows` is how many there are to share out among the blocks.
  void launch(const Stream& stream, const Source& build, const Source& probe, u64 rows,
              OutputFor<Source> output) const {
    LaunchShape shape = plan_.shape;
    shape.grid = grid_.value_or(std::clamp<u64>(ceil_div<u64>(rows, shape.block), 1, shape.grid));
    output.round.seen = address_of(probe_seen_);
    kernel_.launch(
        stream, shape,
        {build, probe, plan_.table, output, build_seen_.empty() ? LaunchablePtr<u8>() : build_seen_.data()});
  }

  /// Follows the last launch.
  void finish(const Stream& stream, const Source& build, const OutputFor<Source>& output) const {
    if (build_seen_.empty()) return;
    take_unseen_.launch(stream, {4 * plan_.shape.grid, 256},
                        {build, {}, {}, output.for_build_rows(), build_seen_.data()});
  }

 private:
  static Kernel<SharedJoinArguments<Source>> kernel_named(const JoinJob& job, const std::string& name) {
    return job.workspace.kernel<SharedJoinArguments<Source>>(module_for<Source>("shared"),
                                                             entry_for<T>(name + "_" + Source::kName));
  }

  SharedJoinPlan plan_;
  std::optional<i64> grid_;
  LaunchableSpan<u8> build_seen_;
  LaunchableSpan<u8> probe_seen_;
  Kernel<SharedJoinArguments<Source>> kernel_;
  Kernel<SharedJoinArguments<Source>> take_unseen_;
};

}  // namespace opsweep
