#include "harness/cuda/error.hpp"

#include <fmt/core.h>

namespace opsweep {

void check(cudaError_t status, std::string_view attempt) {
  if (status == cudaSuccess) return;
  // Otherwise the next library call that polls for errors would report this one again.
  cudaGetLastError();
  const auto message =
      fmt::format("cannot {}: {} ({})", attempt, cudaGetErrorString(status), cudaGetErrorName(status));
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw CudaError(message);
}

}  // namespace opsweep
