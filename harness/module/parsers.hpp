// Each parser fills in everything but the hash, or throws an InputError that calls the module `name`.
#pragma once

#include <string>

#include "harness/module/module_image.hpp"

namespace opsweep {

/// Reads the declarations. The instructions are left for the driver to judge.
ModuleImage parse_ptx(std::string text, const std::string& name);

ModuleImage parse_cubin(std::string bytes, const std::string& name);

}  // namespace opsweep
