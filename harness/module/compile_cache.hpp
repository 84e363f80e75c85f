// Compiled modules on disk, a file each. Processes share the folder without locks: a file appears whole or
// not at all, and a damaged one counts as missing.
#pragma once

#include <optional>
#include <string>

#include "harness/module/nvrtc.hpp"

namespace opsweep {

std::optional<Compiled> find_in_cache(const std::string& key);

/// Does nothing where the folder cannot be written, as on a cluster with a read-only home.
void store_in_cache(const std::string& key, const Compiled& compiled);

}  // namespace opsweep
