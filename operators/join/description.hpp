#pragma once

#include "harness/experiment/description.hpp"

namespace opsweep {

Description describe_join();

}  // namespace opsweep
