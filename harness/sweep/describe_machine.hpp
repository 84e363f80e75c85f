#pragma once

#include "harness/results/machine.hpp"

namespace opsweep {

/// All but the ceilings. It starts CUDA, so only a worker may call it.
Machine describe_machine();

}  // namespace opsweep
