#include "harness/core/installation.hpp"

namespace opsweep {

const std::filesystem::path& executable_path() {
  static const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

std::filesystem::path installed_path(const std::filesystem::path& relative) {
  return executable_path().parent_path().parent_path() / relative;
}

}  // namespace opsweep
