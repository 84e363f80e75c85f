#pragma once

#include <filesystem>
#include <vector>

namespace opsweep {

/// The parts of a CUDA toolkit that opsweep opens at run time.
struct Toolkit {
  std::filesystem::path nvrtc;
  std::filesystem::path cupti;  ///< Empty if it has none.
  std::filesystem::path nvcc;   ///< Empty if it has none.
  std::vector<std::filesystem::path> include_folders;
};

/// The first with NVRTC among: CUDAToolkit_ROOT, CUDA_HOME, the one that opsweep was built with, that of an
/// nvcc on PATH, and /usr/local/cuda. Throws Unsupported if there is none.
const Toolkit& toolkit();

}  // namespace opsweep
