#pragma once

#include <optional>

#include "harness/memory/buffer.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Empties a cache by reading a buffer several times its size. Writing would leave dirty lines for the
/// timed work to pay for.
class CacheFlush {
 public:
  /// The memory that flushing will take beyond what it holds already.
  [[nodiscard]] u64 gpu_bytes_to_come(const GpuLimits& limits) const;
  [[nodiscard]] u64 host_bytes_to_come() const;

  /// Queues the flush of the GPU's L2.
  void flush_gpu(Gpu& gpu);
  /// Gives the bytes that it read.
  u64 flush_cpu(int threads);

 private:
  std::optional<Buffer<u64>> on_gpu_;
  std::optional<Buffer<u64>> on_host_;
};

}  // namespace opsweep
