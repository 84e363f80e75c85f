#include "harness/cuda/tools.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace opsweep {

bool launches_may_block() {
  // CUDA's own switch, then what tools set in the processes that they start.
  constexpr std::array kVariables{"CUDA_LAUNCH_BLOCKING", "CUDA_INJECTION64_PATH",
                                  "NV_COMPUTE_PROFILER_PERFWORKS_DIR", "NV_SANITIZER_INJECTION_PORT_BASE"};
  return std::ranges::any_of(kVariables, [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
  });
}

}  // namespace opsweep
