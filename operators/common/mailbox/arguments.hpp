#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

struct PostArguments {
  LaunchableSpan<const u32> words;
  LaunchablePtr<u32> mailbox;
};

}  // namespace opsweep
