#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

struct NoopArguments {
  LaunchablePtr<const std::byte> input;
};

}  // namespace opsweep
