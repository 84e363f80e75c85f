#pragma once

#include <vector>

#include "harness/experiment/description.hpp"

namespace opsweep {

/// Every operator that is built in, by name. Starts no CUDA.
const std::vector<const Description*>& operator_descriptions();

}  // namespace opsweep
