#pragma once

#include "harness/memory/buffer.hpp"
#include "harness/timing/arguments.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Holds the GPU's stream with a waiting kernel while the CPU queues a repetition, which then runs without
/// waiting for any launch. The kernel gives up by itself, so a CPU that waits for the GPU cannot hang.
class LaunchGate {
 public:
  explicit LaunchGate(Gpu& gpu);
  ~LaunchGate();
  LaunchGate(const LaunchGate&) = delete;
  LaunchGate& operator=(const LaunchGate&) = delete;

  /// The stream must have passed the gate since it was last closed.
  void close();
  void open() { flags().is_open = 1; }
  /// Whether the stream, which has passed, went on before `open`.
  [[nodiscard]] bool has_timed_out() { return flags().has_timed_out != 0; }

 private:
  volatile GateFlags& flags() { return *reinterpret_cast<GateFlags*>(flags_.allocation().data()); }

  const Stream& stream_;
  Kernel<GateArguments> kernel_;
  Buffer<GateFlags> flags_{MemoryKind::pinned, 1};
};

}  // namespace opsweep
