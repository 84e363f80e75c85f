#pragma once

#include "harness/memory/launchable.hpp"

namespace opsweep {

struct NoopArguments {
  LaunchablePtr<const std::byte> input;
};

}  // namespace opsweep
