#pragma once

#include "harness/module/module_image.hpp"
#include "ptx/contract/host_calls.hpp"

namespace opsweep {

/// Loads a module's host code into this process, for good: a CUDA runtime cannot be unloaded. Throws
/// Unsupported if that fails.
v2::HostEntry host_entry_of(const ModuleImage& image);

}  // namespace opsweep
