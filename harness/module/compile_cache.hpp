// Compiled modules on disk, a file each. Processes share the folder without locks: a file appears whole or
// not at all, and a damaged one counts as missing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "harness/module/compilers.hpp"

namespace opsweep {

/// Beyond it, the files that have been unused for longest are removed.
constexpr std::uintmax_t kMaxCacheBytes = 512 << 20;

std::optional<Compiled> find_in_cache(const std::string& key);

/// Does nothing where the folder cannot be written, as on a cluster with a read-only home.
void store_in_cache(const std::string& key, const Compiled& compiled);

}  // namespace opsweep
