#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/operator.hpp"
#include "harness/measure/run.hpp"
#include "harness/memory/buffer.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Notices a kernel that writes to its inputs. It looks at them as the kernel does, so that it also
/// sees the copy of an input that is moved whole.
class InputWatch {
 public:
  /// Takes note of the inputs as they are now.
  InputWatch(Gpu& gpu, Run& run, const Inputs& inputs);

  /// The role of one that differs now. Waits for the GPU.
  std::optional<std::string> changed_input();

 private:
  std::vector<u64> fingerprints();

  Gpu& gpu_;
  Run& run_;
  const Inputs& inputs_;
  Buffer<u64> sums_;
  std::vector<u64> at_first_;
};

}  // namespace opsweep
