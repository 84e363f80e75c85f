#pragma once

#include <functional>
#include <memory>

#include "harness/cuda/stream.hpp"

namespace opsweep {

/// Work that is recorded once and then launched as a whole.
class Graph {
 public:
  /// Records what `queue_work` queues on `stream`; none of it runs.
  Graph(const Stream& stream, const std::function<void()>& queue_work);

  void launch(const Stream& stream) const;

 private:
  std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> graph_{nullptr, cudaGraphExecDestroy};
};

}  // namespace opsweep
