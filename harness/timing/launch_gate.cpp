#include "harness/timing/launch_gate.hpp"

namespace opsweep {

LaunchGate::LaunchGate(Gpu& gpu)
    : stream_(gpu.stream), kernel_(gpu.modules.kernel<GateArguments>("timing", "wait_at_gate")) {}

LaunchGate::~LaunchGate() {
  // After an exception the kernel may still be reading the flags.
  open();
  cudaStreamSynchronize(stream_.get());
}

void LaunchGate::close() {
  // Several times what it takes to fill the driver's queue.
  constexpr u64 kTimeoutNs = 20'000'000;
  flags().is_open = 0;
  flags().has_timed_out = 0;
  kernel_.launch(stream_, {}, {flags_.launchable().data(), kTimeoutNs});
}

}  // namespace opsweep
