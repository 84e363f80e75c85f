#pragma once

#include "harness/module/module_image.hpp"

namespace opsweep {

/// Adds what the mangled names tell, drops the compiler's own symbols, and sorts. Refuses a module with no
/// entry.
void complete_names(ModuleImage& image);

/// `bump` for `bump[abi:v1]`. Numba ends every name in such tags.
std::string without_abi_tags(std::string name);

}  // namespace opsweep
