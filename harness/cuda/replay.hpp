#pragma once

#include <functional>

#include "harness/cuda/stream.hpp"

namespace opsweep {

/// Queues the same work again and again as a CUDA graph. That takes one call, and leaves the GPU shorter gaps
/// between small kernels.
class Replay {
 public:
  /// Only the first call uses `record`, which must do nothing but queue work on the stream that it is given.
  void queue(const Stream& stream, const std::function<void(const Stream&)>& record);

 private:
  std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> graph_{nullptr, cudaGraphExecDestroy};
};

}  // namespace opsweep
