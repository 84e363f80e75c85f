#pragma once

#include "harness/module/read_module.hpp"

namespace opsweep {

/// Host code is only for a source that is in a file, where nvcc can read it.
enum class HostCode : bool { refused, allowed };

/// Compiles plain text, or finds the result in the cache. It fills in everything but the hash.
ModuleImage compile(const std::string& source, const std::filesystem::path& name,
                    const CompileOptions& options, HostCode host_code);

}  // namespace opsweep
