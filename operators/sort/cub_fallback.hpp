#pragma once

#include <optional>

#include "harness/cuda/graph.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/common/sort_cub.hpp"
#include "operators/sort/variants.hpp"

namespace opsweep {

/// CUB's sort as `auto` runs it: on the bits that vary, and as a graph, which wins back the time of a survey.
template <class T, class P>
class CubFallback {
 public:
  explicit CubFallback(const Job& job) : bits_(varying_bits(job)), details_(cub_tuning(job.workspace.gpu())) {
    details_["algorithm"] = "cub";
  }

  /// Every call must name the same memory.
  void sort(Run& run, const ColumnRows<T, P>& input, const OutputColumns<T, P>& output,
            LaunchableSpan<std::byte> scratch) {
    run.phase("sort");
    const Stream& stream = run.stream();
    if (!graph_)
      graph_.emplace(stream, [&] { CubSort<T, P>::sort(stream, input, output, scratch, 0, bits_); });
    graph_->launch(stream);
    run.details = details_;
  }

 private:
  u32 bits_;
  Details details_;
  std::optional<Graph> graph_;
};

}  // namespace opsweep
