#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

constexpr u32 kCopyThreads = 256;
constexpr u32 kWordsPerCopyThread = 4;

struct CopyWordsArguments {
  LaunchableSpan<const u32> source;
  LaunchablePtr<u32> target;
};

}  // namespace opsweep
