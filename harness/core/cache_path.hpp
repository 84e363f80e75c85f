#pragma once

#include <cstdlib>
#include <filesystem>

namespace opsweep {

/// Where opsweep keeps `name` among the user's caches. Empty for a user with no home.
inline std::filesystem::path cache_path(const std::filesystem::path& name) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return std::filesystem::path(cache) / "opsweep" / name;
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return std::filesystem::path(home) / ".cache/opsweep" / name;
  return {};
}

}  // namespace opsweep
