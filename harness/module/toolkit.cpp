#include "harness/module/toolkit.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_readable(const fs::path& path) { return access(path.c_str(), R_OK) == 0; }

std::vector<fs::path> roots() {
  std::vector<fs::path> found{environment_variable("CUDAToolkit_ROOT"), environment_variable("CUDA_HOME"),
                              OPSWEEP_TOOLKIT};
  std::istringstream search_path(environment_variable("PATH"));
  for (std::string folder; std::getline(search_path, folder, ':');) {
    const fs::path nvcc = fs::path(folder) / "nvcc";
    if (is_readable(nvcc)) found.push_back(fs::canonical(nvcc).parent_path().parent_path());
  }
  found.emplace_back("/usr/local/cuda");
  std::erase(found, fs::path());
  return found;
}

/// NVIDIA's installers, conda and Debian each have their own layout.
Toolkit toolkit_at(const fs::path& root) {
  utsname system{};
  uname(&system);
  const std::string machine = system.machine;
  const fs::path target = root / "targets" / (machine == "aarch64" ? "sbsa-linux" : machine + "-linux");

  const auto library = [&](const std::string& name) {
    for (const fs::path& folder : {target / "lib", root / "lib64", root / "lib",
                                   root / "lib" / (machine + "-linux-gnu"), root / "extras/CUPTI/lib64"}) {
      for (const std::string& file : {name + '.' + std::to_string(OPSWEEP_TOOLKIT_MAJOR), name}) {
        if (is_readable(folder / file)) return fs::canonical(folder / file);
      }
    }
    return fs::path();
  };
  Toolkit found{library("libnvrtc.so"), library("libcupti.so")};
  if (is_readable(root / "bin/nvcc")) found.nvcc = root / "bin/nvcc";
  const fs::path include = is_readable(target / "include") ? target / "include" : root / "include";
  // CUDA 13 moved CUB and libcu++ into cccl.
  found.include_folders = {include / "cccl", include};
  return found;
}

Toolkit find_toolkit() {
  for (const fs::path& root : roots()) {
    if (Toolkit found = toolkit_at(root); !found.nvrtc.empty()) return found;
  }
  throw Unsupported(
      "a .cu file is compiled with NVRTC, and no CUDA toolkit that has it was found; set CUDA_HOME to one, "
      "or give a .ptx or .cubin file");
}

}  // namespace

const Toolkit& toolkit() {
  static const Toolkit found = find_toolkit();
  return found;
}

}  // namespace opsweep
